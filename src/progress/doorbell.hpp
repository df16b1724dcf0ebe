// How one rank gets another's attention.
#pragma once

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

  /// Makes the owner poll soon: wakes its program if that sleeps in a wait, and its progress thread
  /// if the program is elsewhere.
  void ring() noexcept;

  void wake_sleeping_program() noexcept;
};

}  // namespace isomer
