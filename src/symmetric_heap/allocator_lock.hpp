// One lock for the books of the arena, of `malloc`'s shared blocks and of the copies for a fork.
//
// Under `oshrun --shared-malloc`, keeping those books may itself call `malloc` and `free`, and so
// may other libraries' fork handlers while ours hold the lock. So a thread may take it again, and
// `malloc` can ask whether it is inside. A `std::recursive_mutex` cannot be asked, nor unlocked in
// a forked child.
#pragma once

#include <pthread.h>

#include <atomic>
#include <mutex>

namespace isomer {

class AllocatorLock {
 public:
  /// Relaxed, here and below: only a thread's own store can make it find itself.
  bool is_held_by_this_thread() const noexcept {
    return owner_.load(std::memory_order_relaxed) == pthread_self();
  }

  void lock() {
    if (!is_held_by_this_thread()) {
      mutex_.lock();
      owner_.store(pthread_self(), std::memory_order_relaxed);
    }
    ++depth_;
  }

  void unlock() noexcept {
    if (--depth_ != 0) return;
    owner_.store({}, std::memory_order_relaxed);
    mutex_.unlock();
  }

 private:
  std::mutex mutex_;
  std::atomic<pthread_t> owner_{};
  int depth_ = 0;
};

inline constinit AllocatorLock allocator_lock;

}  // namespace isomer
