// The base of requests that take several steps, or whose steps may run a user's code.
#pragma once

#include <exception>

#include "mpi/requests/request.hpp"
#include "progress/program_tasks.hpp"

namespace isomer::mpi {

/// Once launched, a task is advanced by every poll that the program makes, whatever that waits for.
/// It is made with `new`.
class TaskRequest : public Request, ProgramTask {
 public:
  /// Takes the first step at once.
  MPI_Request launch();

  /// An empty status, or else what `advance` has thrown.
  void report(MPI_Status* status) const override;
  void release() noexcept override { delete this; }

 protected:
  enum class Step { stalled, advanced, done };

  TaskRequest() noexcept : Request(&done_) {}
  virtual ~TaskRequest() = default;

  /// Does what can be done without waiting. It runs on the program's threads, one at a time for
  /// each task, and outside the progress lock. To throw is to be done, so by then nothing of the
  /// task's may be left with the device.
  virtual Step advance() = 0;

 private:
  /// After `Step::done`, another thread may have destroyed the task.
  bool run() override;

  device::Operation done_;
  std::exception_ptr failure_;
};

}  // namespace isomer::mpi
