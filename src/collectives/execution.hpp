// Running a stored schedule without waiting: the non-blocking and persistent collectives.
//
// Nothing looks at an execution while its round is under way. The last transfer to complete puts it
// in a queue, from which the next poll takes its next steps, so a poll costs the same however many
// are outstanding. The progress thread stays on duty while there are any, and so they finish while
// every rank computes. Only a combination that runs a user's code waits for the program.
#pragma once

#include <exception>

#include "collectives/transfers.hpp"
#include "progress/program_tasks.hpp"

namespace isomer::collectives {

/// It stays where it is until it is complete. Its schedule has no steps in shared memory, whose
/// rounds all members must take in one order: persistent collectives may be started in any.
class Execution final : Callback, ProgramTask {
 public:
  explicit Execution(Envelope envelope) noexcept : transfers_(envelope, this) {}

  Schedule& schedule() noexcept { return schedule_; }

  /// Runs the schedule from its first step. It may be called again once that run is complete.
  const device::Operation& start();

  /// Once it is complete: fails if a message had the wrong size, or a user's code has thrown.
  void raise_failure() const;

  /// For the end of MPI: stops polling for executions.
  static void forget_all();

 private:
  class Queue;

  void on_complete() override;
  bool run() override;
  void advance();

  StoredSchedule schedule_;
  Transfers transfers_;
  std::size_t next_step_ = 0;
  int unfinished_ = 0;  // transfers, and one more while it is taking steps
  Execution* next_ready_ = nullptr;
  std::exception_ptr failure_;
  std::optional<device::Operation> done_;
};

}  // namespace isomer::collectives
