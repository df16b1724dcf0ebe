// A lock between the program and the helper thread that costs the program two plain stores.
#pragma once

#include <atomic>
#include <mutex>

#include "platform/cpu.hpp"

namespace isomer {

/// Dekker's handshake with a lopsided fence: the program only keeps the compiler from reordering,
/// and a helper pays for both with `membarrier`. Once shared, it is an ordinary mutex.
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
        lock_.mutex_.unlock();
      }
    }
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;

   private:
    BiasedLock& lock_;
    bool biased_;
  };

  /// For fast paths, which then make no call: holds the lock only if that takes no mutex.
  class QuickGuard {
   public:
    [[gnu::always_inline]] explicit QuickGuard(BiasedLock& lock) noexcept
        : lock_(lock), held_(lock.enter_biased()) {}
    [[gnu::always_inline]] ~QuickGuard() { lock_.leave_biased(); }
    QuickGuard(const QuickGuard&) = delete;
    QuickGuard& operator=(const QuickGuard&) = delete;

    explicit operator bool() const noexcept { return held_; }

   private:
    BiasedLock& lock_;
    bool held_;
  };

  /// Holds the lock for a helper thread, unless somebody is inside.
  class HelperGuard {
   public:
    explicit HelperGuard(BiasedLock& lock) noexcept : lock_(lock), held_(lock.enter_as_helper()) {}
    ~HelperGuard() {
      if (held_) lock_.leave_as_helper();
    }
    HelperGuard(const HelperGuard&) = delete;
    HelperGuard& operator=(const HelperGuard&) = delete;

    explicit operator bool() const noexcept { return held_; }

   private:
    BiasedLock& lock_;
    bool held_;
  };

  /// Lets the program's side go without the mutex, if the kernel has `membarrier`. From then on the
  /// program enters with one thread at a time. Nobody may be inside.
  void bias() noexcept;

  /// Lets the program enter with many threads at once. None of them may be inside.
  void share() noexcept;

  bool is_shared() const noexcept { return shared_.load(std::memory_order_relaxed); }

 private:
  [[gnu::always_inline]] bool enter_biased() noexcept {
    program_inside_.store(true, std::memory_order_relaxed);
    // The helper's membarrier turns this into a full fence whenever one is needed.
    std::atomic_signal_fence(std::memory_order_seq_cst);
    // Acquire: pairs with a helper's leaving.
    return !needs_mutex_.load(std::memory_order_acquire);
  }
  // Release: a helper that sees us gone also sees what we did inside, now or on earlier visits.
  [[gnu::always_inline]] void leave_biased() noexcept {
    program_inside_.store(false, std::memory_order_release);
  }
  void enter_mutex() noexcept;
  bool enter_as_helper() noexcept;
  void leave_as_helper() noexcept;

  std::atomic<bool> program_inside_{false};
  std::atomic<bool> needs_mutex_{true};  // shared, or a helper is at the door or inside
  std::atomic<bool> shared_{true};
  std::mutex mutex_;
};

}  // namespace isomer
