// The keys of a window's members, as the ranks of one node share them. Whoever needs a key first
// asks its owner, and leaves it here for the others.
#pragma once

#include <algorithm>
#include <atomic>
#include <optional>
#include <span>

#include "transport/rdma.hpp"

namespace isomer::rma {

class WindowKeys {
 public:
  /// It lies in shared memory, is written once, and starts as zeros.
  struct Slot {
    enum class State : std::uint32_t { vacant, being_filled, filled };

    std::atomic<State> state;
    ProcessName owner;
    std::uint32_t chunk;
    transport::MemoryKey key;
  };

  /// A node seldom talks to more, and a key that finds no room is merely asked for again.
  static std::size_t slots_for(std::size_t members) noexcept {
    return std::min<std::size_t>(2 * members + 15, 8191);
  }

  /// Keys that `may_expire` are those of memory that can be detached. They are never kept.
  WindowKeys(std::span<Slot> slots, bool may_expire) noexcept
      : slots_(slots), may_expire_(may_expire) {}

  bool may_expire() const noexcept { return may_expire_; }

  std::optional<transport::MemoryKey> find(ProcessName owner, std::uint32_t chunk) const noexcept {
    for (std::size_t step = 0; step < most_steps; ++step) {
      const Slot& slot = slot_at(owner, chunk, step);
      // Acquire: pairs with `add`.
      const Slot::State state = slot.state.load(std::memory_order_acquire);
      if (state == Slot::State::vacant) break;
      if (state == Slot::State::filled && slot.owner == owner && slot.chunk == chunk)
        return slot.key;
    }
    return std::nullopt;
  }

  void add(ProcessName owner, std::uint32_t chunk, const transport::MemoryKey& key) const noexcept {
    for (std::size_t step = 0; step < most_steps; ++step) {
      Slot& slot = slot_at(owner, chunk, step);
      auto vacant = Slot::State::vacant;
      if (!slot.state.compare_exchange_strong(vacant, Slot::State::being_filled)) continue;
      slot.owner = owner;
      slot.chunk = chunk;
      slot.key = key;
      return slot.state.store(Slot::State::filled, std::memory_order_release);
    }
  }

 private:
  static constexpr std::size_t most_steps = 8;

  Slot& slot_at(ProcessName owner, std::uint32_t chunk, std::size_t step) const noexcept {
    const auto rank = static_cast<std::size_t>(owner.rank);
    return slots_[(2 * rank + std::size_t{7} * chunk + step) % slots_.size()];
  }

  std::span<Slot> slots_;
  bool may_expire_;
};

}  // namespace isomer::rma
