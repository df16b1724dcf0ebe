// A lock between the program and the progress threads that costs the program two plain stores.
//
// It is Dekker's handshake: each side raises its flag and then looks at the other's, so at least
// one of them sees that it is not alone. That needs a fence between the store and the load. The
// program takes this lock for every message and a progress thread seldom, so the progress thread
// pays for both: `membarrier` makes the kernel run a fence on the program's core.
//
//     program                        progress thread
//     program_inside = true          locks the mutex; needs_mutex = true
//     (no fence)                     membarrier()
//     if needs_mutex: use the mutex  if program_inside: back off
//
// A program that may call from many threads mostly calls from one. So a shared lock *favours* a
// thread that has entered many times in a row, by the same handshake on that thread's own flag.
// Any other thread that enters ends the favour.
#pragma once

#include <array>
#include <atomic>
#include <mutex>

#include "platform/cpu.hpp"

namespace isomer {

/// It is not recursive.
class alignas(false_sharing_range) BiasedLock {
 public:
  /// Holds the lock for one of the program's threads.
  class Guard {
   public:
    [[gnu::always_inline]] explicit Guard(BiasedLock& lock) noexcept
        : lock_(lock), biased_(lock.enter_biased()) {
      if (!biased_) [[unlikely]] {
        lock.enter_mutex();
      }
    }
    [[gnu::always_inline]] ~Guard() {
      if (biased_) [[likely]] {
        lock_.leave_biased();
      } else {
        lock_.leave_mutex();
      }
    }
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;

   private:
    BiasedLock& lock_;
    bool biased_;
  };

  /// Holds the lock unless somebody is inside. Only so may a progress thread take it.
  class TryGuard {
   public:
    explicit TryGuard(BiasedLock& lock) noexcept
        : lock_(lock), held_(lock.try_enter_from_outside()) {}
    ~TryGuard() {
      if (held_) lock_.leave_from_outside();
    }
    TryGuard(const TryGuard&) = delete;
    TryGuard& operator=(const TryGuard&) = delete;

    explicit operator bool() const noexcept { return held_; }

   private:
    BiasedLock& lock_;
    bool held_;
  };

  /// Lets the program's side go without the mutex, if the kernel has `membarrier`. From then on the
  /// program enters with one thread at a time. Nobody may be inside.
  void bias() noexcept;

  /// Lets the program enter with many threads at once. It waits for the one that is inside.
  void share() noexcept;

  bool is_shared() const noexcept { return shared_.load(std::memory_order_relaxed); }

  /// Acquire: a seat has its thread before it is favoured.
  [[gnu::always_inline]] bool favours_this_thread() const noexcept {
    const Seat* const seat = favoured_.load(std::memory_order_acquire);
    return seat != nullptr && seat->thread == __builtin_thread_pointer();
  }

 private:
  /// A thread keeps its seat for good, so one that has been slow to see the end of its favour
  /// cannot spoil the next thread's flag.
  struct Seat {
    const void* thread = nullptr;
    std::atomic<bool> is_inside{false};
  };

  [[gnu::always_inline]] bool enter_biased() noexcept {
    program_inside_.store(true, std::memory_order_relaxed);
    // The progress thread's membarrier turns this into a full fence whenever one is needed.
    std::atomic_signal_fence(std::memory_order_seq_cst);
    // Acquire: pairs with a progress thread's leaving.
    return !needs_mutex_.load(std::memory_order_acquire);
  }
  // Release: a progress thread that sees us gone also sees what we did inside, now or on earlier
  // visits.
  [[gnu::always_inline]] void leave_biased() noexcept {
    program_inside_.store(false, std::memory_order_release);
  }
  void enter_mutex() noexcept;
  void leave_mutex() noexcept;
  bool try_enter_favoured() noexcept;
  Seat* end_favour() noexcept;
  void count_entry() noexcept;
  bool try_enter_from_outside() noexcept;
  void leave_from_outside() noexcept;

  std::atomic<bool> program_inside_{false};
  std::atomic<bool> needs_mutex_{true};  // shared, or a progress thread is entering or inside
  std::atomic<bool> shared_{true};
  std::mutex mutex_;

  std::atomic<Seat*> favoured_{nullptr};  // changed under the mutex
  Seat* holder_ = nullptr;                // while a favoured thread is inside, and only for it
  const void* last_entrant_ = nullptr;    // this and the next are guarded by the mutex
  unsigned entries_in_a_row_ = 0;
  std::array<Seat, 8> seats_{};
};

}  // namespace isomer
