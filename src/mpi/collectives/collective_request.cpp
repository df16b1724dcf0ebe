#include "mpi/collectives/collective_request.hpp"

#include "mpi/errors/failure.hpp"

namespace isomer::mpi {

void CollectiveRequest::report(MPI_Status* status) const try {
  set_status(status);
  execution_.raise_failure();
} catch (const Truncation& error) {
  fail_on(*comm_, MPI_ERR_TRUNCATE, "{}", error.what());
} catch (const Shortfall& error) {
  fail_on(*comm_, MPI_ERR_COUNT, "{}", error.what());
}

void CollectiveRequest::finish(MPI_Request& handle, MPI_Status* status) {
  if (life_ == Life::once) handle = MPI_REQUEST_NULL;
  report_and(*this, status, [this] { life_ == Life::once ? release() : watch(nullptr); });
}

void CollectiveRequest::cancel() {
  fail_on(*comm_, MPI_ERR_REQUEST, "a collective cannot be cancelled");
}

}  // namespace isomer::mpi
