#include "mpi/requests/task_request.hpp"

#include "progress/engine.hpp"

namespace isomer::mpi {

MPI_Request TaskRequest::launch() {
  run();
  return handle();
}

void TaskRequest::report(MPI_Status* status) const {
  set_status(status);
  if (failure_) std::rethrow_exception(failure_);
}

bool TaskRequest::run() {
  Step step = Step::done;
  try {
    step = advance();
  } catch (const std::exception&) {
    failure_ = std::current_exception();
  }
  if (step == Step::done) {
    done_.complete();
  } else {
    const ProgressGuard guard;
    defer_to_program(*this);
  }
  return step != Step::stalled;
}

}  // namespace isomer::mpi
