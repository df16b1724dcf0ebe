#include "mpi_device/queue_lengths.hpp"

#include <sched.h>

#include <algorithm>

#include "mpi_device/state.hpp"
#include "mpi_device/unexpected.hpp"
#include "progress/engine.hpp"

namespace isomer::device {
namespace {

/// A tool's thread may not be the one that the lock is biased to, so it enters as the progress
/// thread does.
template <class Count>
std::size_t count_from_outside(Count count) {
  for (;; sched_yield()) {
    if (const BiasedLock::TryGuard guard(main_engine.lock); guard) return count();
  }
}

bool is_asked_for(const Key& key, std::optional<matching::ContextId> context) noexcept {
  return context ? key.context == *context : traffic_of(key.context) == Traffic::program;
}

}  // namespace

std::size_t count_posted(std::optional<matching::ContextId> context) {
  return count_from_outside([&] {
    return std::ranges::count_if(state->posted.list(), [&](const matching::Posted* receive) {
      return is_asked_for(receive->key, context);
    });
  });
}

std::size_t count_unexpected(std::optional<matching::ContextId> context) {
  return count_from_outside([&] {
    std::size_t count = 0;
    for (const auto* entry = state->unexpected.first(); entry != nullptr; entry = entry->later) {
      if (is_asked_for(entry->envelope(), context)) ++count;
    }
    return count;
  });
}

std::size_t count_unexpected_bytes() { return count_from_outside(unexpected_bytes); }

void await_counts_of_sends() {
  count_from_outside([] { return std::size_t{0}; });
}

}  // namespace isomer::device
