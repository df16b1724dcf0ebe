#include "mpi/requests/task_request.hpp"

#include <atomic>
#include <vector>

#include "platform/races_excused.hpp"
#include "progress/engine.hpp"

namespace isomer::mpi {
namespace {

Immortal<std::vector<TaskRequest*>> launched_tasks;  // guarded by the progress lock

/// In the order of launching. Guarded by `advancing_tasks`.
Immortal<std::vector<TaskRequest*>> running_tasks;

/// A thread that finds it set goes on without the tasks, and so does a poll from inside one.
std::atomic<bool> advancing_tasks{false};

/// Also turns the polls' call off if there is no task.
void admit_launched_tasks() {
  const ProgressGuard guard;
  running_tasks->insert(running_tasks->end(), launched_tasks->begin(), launched_tasks->end());
  launched_tasks->clear();
  if (running_tasks->empty()) program_work.store(nullptr, std::memory_order_relaxed);
}

}  // namespace

MPI_Request TaskRequest::launch() {
  failure_ = nullptr;
  watch(&done_.emplace());
  if (take_step() != Step::done) {
    const ProgressGuard guard;
    launched_tasks->push_back(this);
    program_work.store(advance_all, std::memory_order_relaxed);
  }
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

void TaskRequest::forget_all() noexcept {
  program_work.store(nullptr, std::memory_order_relaxed);
  launched_tasks->clear();
  running_tasks->clear();
}

TaskRequest::Step TaskRequest::take_step() {
  Step step = Step::done;
  try {
    step = advance();
  } catch (const std::exception&) {
    failure_ = std::current_exception();
  }
  if (step == Step::done) done_->complete();  // NOLINT(bugprone-unchecked-optional-access)
  return step;
}

bool TaskRequest::advance_all() {
  // Acquire and release: the tasks pass from one thread to the next.
  if (advancing_tasks.exchange(true, std::memory_order_acquire)) return false;
  const RacesExcused for_all_threads;
  admit_launched_tasks();
  bool any = false;
  std::erase_if(*running_tasks, [&any](TaskRequest* task) {
    const Step step = task->take_step();
    any |= step != Step::stalled;
    return step == Step::done;
  });
  advancing_tasks.store(false, std::memory_order_release);
  return any;
}

}  // namespace isomer::mpi
