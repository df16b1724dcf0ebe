#include "platform/biased_lock.hpp"

#include <linux/membarrier.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <utility>

namespace isomer {
namespace {

bool membarrier(int command) noexcept { return syscall(SYS_membarrier, command, 0, 0) == 0; }

/// To end a favour takes microseconds, which this many entries without an atomic instruction repay.
constexpr unsigned entries_before_favour = 1024;

std::atomic<bool> has_membarrier{false};

/// It takes microseconds while the process has one thread, and milliseconds later.
bool register_for_membarrier() noexcept {
  if (!has_membarrier) has_membarrier = membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED);
  return has_membarrier;
}

}  // namespace

void BiasedLock::bias() noexcept {
  if (!register_for_membarrier()) return;
  const std::lock_guard nobody_inside(mutex_);
  favoured_ = nullptr;
  shared_ = false;
  needs_mutex_ = false;
}

void BiasedLock::share() noexcept {
  register_for_membarrier();
  const std::lock_guard nobody_else_enters(mutex_);
  if (is_shared()) return;
  // The thread that had the bias may be inside. This is the handshake of a progress thread.
  needs_mutex_ = true;
  membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED);
  while (program_inside_.load(std::memory_order_acquire)) sched_yield();
  shared_ = true;
}

[[gnu::always_inline]] inline bool BiasedLock::try_enter_favoured() noexcept {
  // Acquire: pairs with `count_entry`.
  Seat* const seat = favoured_.load(std::memory_order_acquire);
  if (seat == nullptr || seat->thread != __builtin_thread_pointer()) return false;
  seat->is_inside.store(true, std::memory_order_relaxed);
  // The membarrier in `end_favour` turns this into a full fence whenever one is needed.
  std::atomic_signal_fence(std::memory_order_seq_cst);
  // Whoever enters leaves the seat out of favour, so if it is favoured nobody has been inside.
  if (favoured_.load(std::memory_order_relaxed) != seat) {
    seat->is_inside.store(false, std::memory_order_release);
    return false;
  }
  holder_ = seat;
  return true;
}

/// Under the mutex. Gives the seat of a thread that may still be inside.
BiasedLock::Seat* BiasedLock::end_favour() noexcept {
  Seat* const seat = favoured_.load(std::memory_order_relaxed);
  if (seat == nullptr) return nullptr;
  favoured_.store(nullptr, std::memory_order_relaxed);
  entries_in_a_row_ = 0;
  // After this, either that thread sees the end of its favour or we see its flag.
  membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED);
  return seat;
}

/// Under the mutex.
void BiasedLock::count_entry() noexcept {
  const void* const thread = __builtin_thread_pointer();
  if (std::exchange(last_entrant_, thread) != thread) entries_in_a_row_ = 0;
  if (++entries_in_a_row_ != entries_before_favour || !is_shared() || !has_membarrier) return;
  for (Seat& seat : seats_) {
    if (seat.thread == nullptr) seat.thread = thread;
    if (seat.thread == thread) return favoured_.store(&seat, std::memory_order_release);
  }
}

void BiasedLock::enter_mutex() noexcept {
  leave_biased();
  if (try_enter_favoured()) return;
  // Holders leave within microseconds, which is less than a sleep costs.
  int attempts = 64;
  while (!mutex_.try_lock() && --attempts != 0) relax_cpu();
  if (attempts == 0) mutex_.lock();
  if (const Seat* const seat = end_favour()) {
    // Acquire: pairs with that thread's leaving.
    while (seat->is_inside.load(std::memory_order_acquire)) sched_yield();
  }
  count_entry();
}

void BiasedLock::leave_mutex() noexcept {
  if (holder_ == nullptr) return mutex_.unlock();
  // Release: whoever ends our favour sees what we did inside, now or on earlier visits.
  std::exchange(holder_, nullptr)->is_inside.store(false, std::memory_order_release);
}

bool BiasedLock::try_enter_from_outside() noexcept {
  // Relaxed: it only saves interrupting a thread that is plainly inside, which may be this one.
  if (const Seat* const seat = favoured_;
      seat != nullptr && seat->is_inside.load(std::memory_order_relaxed))
    return false;
  if (try_enter_favoured()) return true;
  if (!mutex_.try_lock()) return false;
  if (is_shared()) {
    Seat* const seat = end_favour();
    // Acquire: pairs with that thread's leaving.
    if (seat == nullptr || !seat->is_inside.load(std::memory_order_acquire)) return true;
    favoured_.store(seat, std::memory_order_release);  // so that the next to enter waits for it
    mutex_.unlock();
    return false;
  }
  // The first look is only a hint that saves interrupting a program which is plainly inside.
  if (!program_inside_.load(std::memory_order_relaxed)) {
    needs_mutex_.store(true, std::memory_order_relaxed);
    // After this, either the program sees our flag or we see its.
    const bool fenced = membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED);
    // Acquire: pairs with the program's leaving.
    if (fenced && !program_inside_.load(std::memory_order_acquire)) return true;
  }
  leave_from_outside();
  return false;
}

void BiasedLock::leave_from_outside() noexcept {
  // Release: a program that goes without the mutex still sees what we did inside.
  needs_mutex_.store(is_shared(), std::memory_order_release);
  leave_mutex();
}

}  // namespace isomer
