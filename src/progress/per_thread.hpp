// State that each of the program's threads keeps on a fast path.
#pragma once

#include "progress/engine.hpp"

namespace isomer {

/// The calling thread's `State`, which starts out as zeros. Each use has a type of its own.
///
/// Static TLS would be quickest, but a process has little to spare for the libraries that it loads
/// late, and dynamic TLS costs a call. So threads that never call side by side share one copy.
template <class State>
[[gnu::always_inline]] inline State& per_thread() noexcept {
  static constinit State of_all{};
  if (!calls_are_concurrent()) [[likely]] {
    return of_all;
  }
  alignas(thread_local_alignment) static constinit thread_local State of_this_thread{};
  return of_this_thread;
}

}  // namespace isomer
