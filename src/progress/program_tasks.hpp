// Work that only the program's threads may do, and under no lock, such as running a user's code.
// Their next poll does it.
#pragma once

#include <atomic>

namespace isomer {

class ProgramTask {
 public:
  /// Says whether anything happened. It must not wait or throw. No two tasks run at once.
  virtual bool run() = 0;

 protected:
  ~ProgramTask() = default;
};

/// Under the progress lock: has `task` run once.
void defer_to_program(ProgramTask& task);

/// At the end of the face that made them.
void forget_program_tasks() noexcept;

/// For a thread of the runtime's that waits as the program's do: its polls run no tasks.
void forgo_program_tasks() noexcept;

/// For `progress`. Relaxed: it is a hint, and running the tasks takes the progress lock.
extern std::atomic<bool> has_program_tasks;
bool run_program_tasks();

}  // namespace isomer
