// Whether MPI is running in this process, and for how many threads.
#pragma once

#include <mpi.h>

#include <atomic>

namespace isomer::mpi {

enum class Phase : unsigned char { not_started, running, finalized };

/// MPI runs between MPI_Init and MPI_Finalize, and while any session is open. `thread_level` is the
/// highest that any of them has had. Hidden, so that reading one is one instruction.
[[gnu::visibility("hidden")]] extern std::atomic<Phase> current_phase;
[[gnu::visibility("hidden")]] extern int thread_level;

/// Only MPI_Init and MPI_Finalize write these.
extern std::atomic<Phase> world_phase;
extern int world_thread_level;

const char* name_of_thread_level(int level) noexcept;

inline bool has_concurrent_calls() noexcept { return thread_level == MPI_THREAD_MULTIPLE; }

[[noreturn, gnu::cold]] void fail_not_running();

[[gnu::always_inline]] inline void require_running() {
  // Relaxed: the program itself orders its calls after MPI_Init.
  if (current_phase.load(std::memory_order_relaxed) != Phase::running) fail_not_running();
}

}  // namespace isomer::mpi
