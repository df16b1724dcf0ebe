#include "platform/biased_lock.hpp"

#include <linux/membarrier.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace isomer {
namespace {

bool membarrier(int command) noexcept { return syscall(SYS_membarrier, command, 0, 0) == 0; }

}  // namespace

void BiasedLock::bias() noexcept {
  // Registering takes microseconds while the process has one thread, and milliseconds later.
  if (!membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED)) return;
  const std::lock_guard nobody_inside(mutex_);
  shared_ = false;
  needs_mutex_ = false;
}

void BiasedLock::share() noexcept {
  const std::lock_guard nobody_else_enters(mutex_);
  if (is_shared()) return;
  // The thread that had the bias may be inside. This is the handshake of a progress thread.
  needs_mutex_ = true;
  membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED);
  while (program_inside_.load(std::memory_order_acquire)) sched_yield();
  shared_ = true;
}

void BiasedLock::enter_mutex() noexcept {
  leave_biased();
  // Holders leave within microseconds, which is less than a sleep costs.
  for (int attempt = 0; attempt < 64; ++attempt) {
    if (mutex_.try_lock()) return;
    relax_cpu();
  }
  mutex_.lock();
}

bool BiasedLock::try_enter_from_outside() noexcept {
  if (!mutex_.try_lock()) return false;
  if (is_shared()) return true;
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
  mutex_.unlock();
}

}  // namespace isomer
