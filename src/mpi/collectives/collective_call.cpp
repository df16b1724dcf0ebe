#include "mpi/collectives/collective_call.hpp"

#include "mpi/calls/arguments.hpp"
#include "mpi/checks/watched_request.hpp"
#include "mpi/collectives/steps.hpp"
#include "mpi/info/info.hpp"

namespace isomer::mpi {

CollectiveCall::CollectiveCall(MPI_Comm comm, MPI_Request* request)
    : comm_(&communicator_of(comm)), request_(&required(request, "request")) {}

CollectiveCall::CollectiveCall(MPI_Comm comm, MPI_Info info, MPI_Request* request)
    : comm_(&communicator_of(comm)),
      request_(&required(request, "request")),
      life_(Life::persistent) {
  check_hints(info);
}

void CollectiveCall::add_meeting(const collectives::Call& call) const {
  // Another job may not be strict.
  if (comm_->group().has_guests() || processes::has_guests(comm_->remote_ranks())) return;
  add_steps(call, *comm_, Barrier{});
  call.schedule.end_round();
}

void CollectiveCall::hand_out(CollectiveRequest& request,
                              std::span<const layout::Buffer> sources) const {
  if (life_ == Life::once) request.start();
  *request_ = request.handle();
  if (checks::enabled) *request_ = watch_collective(*request_, *comm_, sources);
}

}  // namespace isomer::mpi
