// The job's ranks on this node, as far as waiting concerns them.
//
// A message wakes its receiver. But whoever sets a collective's flag, or makes room in a queue,
// does not know who waits for that. So a rank that is about to sleep *watches* the ranks that must
// act, and each of those wakes its watchers when it next does any such thing.
#pragma once

#include <span>

#include "progress/engine.hpp"

namespace isomer {

struct Neighbours {
  int self = 0;
  std::span<const int> all;
  /// Null for a process that is not among them, or has yet to be met.
  Doorbell* (*doorbell_of)(int process) noexcept = [](int) noexcept -> Doorbell* {
    return nullptr;
  };
};

/// Set while no thread waits.
extern Neighbours neighbours;

/// Until they next wake their watchers.
void watch_neighbours(std::span<const int> processes) noexcept;

[[gnu::cold]] void wake_watchers_now() noexcept;

/// After a store that a neighbour may be waiting for.
[[gnu::always_inline]] inline void wake_watchers() noexcept {
  // Relaxed: as in `Doorbell::wake_if_wanted`.
  if (own_doorbell().is_watched.load(std::memory_order_relaxed)) [[unlikely]] {
    wake_watchers_now();
  }
}

}  // namespace isomer
