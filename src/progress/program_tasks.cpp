#include "progress/program_tasks.hpp"

#include <vector>

#include "platform/races_excused.hpp"
#include "progress/engine.hpp"
#include "util/immortal.hpp"

namespace isomer {
namespace {

Immortal<std::vector<ProgramTask*>> deferred_tasks;  // guarded by the progress lock
Immortal<std::vector<ProgramTask*>> running_tasks;   // guarded by `tasks_are_running`

/// A thread that finds it set goes on without the tasks, and so does a poll from inside one.
std::atomic<bool> tasks_are_running{false};

thread_local bool forgoes_tasks = false;

}  // namespace

alignas(false_sharing_range) std::atomic<bool> has_program_tasks{false};

void defer_to_program(ProgramTask& task) {
  deferred_tasks->push_back(&task);
  has_program_tasks.store(true, std::memory_order_relaxed);
}

void forget_program_tasks() noexcept {
  const ProgressGuard guard;
  deferred_tasks->clear();
  has_program_tasks.store(false, std::memory_order_relaxed);
}

void forgo_program_tasks() noexcept { forgoes_tasks = true; }

bool run_program_tasks() {
  if (forgoes_tasks) return false;
  // Acquire and release: the tasks pass from one thread to the next.
  if (tasks_are_running.exchange(true, std::memory_order_acquire)) return false;
  const RacesExcused for_all_threads;
  {
    const ProgressGuard guard;
    running_tasks->swap(*deferred_tasks);
    has_program_tasks.store(false, std::memory_order_relaxed);
  }
  bool any = false;
  for (ProgramTask* const task : *running_tasks) any |= task->run();
  running_tasks->clear();
  tasks_are_running.store(false, std::memory_order_release);
  return any;
}

}  // namespace isomer
