#include "mpi/requests/task_request.hpp"

#include "progress/engine.hpp"

namespace isomer::mpi {

MPI_Request TaskRequest::launch() {
  failure_ = nullptr;
  watch(&done_.emplace());
  run();
  return handle();
}

void TaskRequest::report(MPI_Status* status) const {
  set_status(status);
  if (failure_) std::rethrow_exception(failure_);
}

void TaskRequest::finish(MPI_Request& handle, MPI_Status* status) {
  handle = MPI_REQUEST_NULL;
  report_and(*this, status, [this] { release(); });
}

bool TaskRequest::run() {
  Step step = Step::done;
  try {
    step = advance();
  } catch (const std::exception&) {
    failure_ = std::current_exception();
  }
  if (step == Step::done) {
    done_->complete();  // NOLINT(bugprone-unchecked-optional-access)
  } else {
    const ProgressGuard guard;
    defer_to_program(*this);
  }
  return step != Step::stalled;
}

}  // namespace isomer::mpi
