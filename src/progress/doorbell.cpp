#include "progress/doorbell.hpp"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <climits>
#include <ctime>

namespace isomer {

void Futex::wake() noexcept {
  ++wakes_;  // sequentially consistent: whoever sees the new count also sees the work behind it
  syscall(SYS_futex, &wakes_, FUTEX_WAKE, INT_MAX, nullptr, nullptr, 0);
}

void Futex::sleep(std::uint32_t wakes_seen) noexcept {
  syscall(SYS_futex, &wakes_, FUTEX_WAIT, wakes_seen, nullptr, nullptr, 0);
}

void Futex::sleep(std::uint32_t wakes_seen, std::chrono::nanoseconds at_most) noexcept {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(at_most);
  const timespec timeout{seconds.count(), (at_most - seconds).count()};
  syscall(SYS_futex, &wakes_, FUTEX_WAIT, wakes_seen, &timeout, nullptr, 0);
}

void Doorbell::ring() noexcept {
  if (threads_waiting.load(std::memory_order_relaxed) == 0) {
    progress_thread.wake();
  } else {
    wake_sleeping_program();
  }
}

void Doorbell::wake_as_wanted() noexcept {
  if (wants_waking.exchange(false)) program.wake();  // only the first of many senders pays
}

void Doorbell::wake_sleeping_program() noexcept {
  if (threads_asleep.load(std::memory_order_relaxed) != 0) program.wake();
}

}  // namespace isomer
