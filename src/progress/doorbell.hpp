// How one rank gets another's attention.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>

#include "platform/cpu.hpp"

namespace isomer {

/// A futex that works between processes. A sleeper reads `wakes()`, looks for work, and passes
/// what it read to `sleep`; a wake in between ends that sleep at once.
class Futex {
 public:
  std::uint32_t wakes() const noexcept { return wakes_.load(); }
  void wake() noexcept;
  void sleep(std::uint32_t wakes_seen) noexcept;
  void sleep(std::uint32_t wakes_seen, std::chrono::nanoseconds at_most) noexcept;

 private:
  std::atomic<std::uint32_t> wakes_{0};
};

/// Lies in memory that the node's ranks share; all zeros is its first state. The counts are only
/// hints, so they are relaxed: whoever still waits rings again.
struct alignas(false_sharing_range) Doorbell {
  std::atomic<std::uint32_t> threads_waiting{0};  // in a wait that has outlasted its spinning
  std::atomic<std::uint32_t> threads_asleep{0};   // those of them that sleep on `program`
  Futex program;
  Futex progress_thread;

  /// Grows whenever the owner's program polls. On a line of its own, as it is written so often.
  alignas(false_sharing_range) std::atomic<unsigned> polls{0};

  /// The owner's program is about to sleep, and wants to be woken by the next message. Every sender
  /// reads this line, and nobody writes it unless somebody sleeps.
  alignas(false_sharing_range) std::atomic<bool> wants_waking{false};
  /// Some neighbour sleeps until the owner acts. Each has set its bit: see neighbours.hpp.
  std::atomic<bool> is_watched{false};
  alignas(false_sharing_range) std::array<std::atomic<std::uint64_t>, 16> watchers{};

  /// Where and when the owner last gave up its core: see yielding.hpp.
  alignas(false_sharing_range) std::atomic<int> processor{0};
  std::atomic<std::chrono::steady_clock::time_point> last_yield{};

  /// After a store that the owner may be waiting for. There is no fence before the load, so a
  /// sleeper looks once more after it has asked, and never sleeps without a time limit.
  [[gnu::always_inline]] void wake_if_wanted() noexcept {
    if (wants_waking.load(std::memory_order_relaxed)) [[unlikely]] {
      wake_as_wanted();
    }
  }
  [[gnu::cold]] void wake_as_wanted() noexcept;

  /// Makes the owner poll soon: wakes its program if that sleeps in a wait, and its progress thread
  /// if the program is elsewhere.
  void ring() noexcept;

  void wake_sleeping_program() noexcept;
};

}  // namespace isomer
