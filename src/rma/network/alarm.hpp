// A dead man's switch: it wakes the watcher when the program has stopped polling a link.
#pragma once

#include <sys/timerfd.h>

#include <atomic>
#include <chrono>

#include "base/descriptor.hpp"
#include "base/error.hpp"

namespace isomer::rma {

class Alarm {
 public:
  using Clock = std::chrono::steady_clock;

  /// Leaves the watcher time to wake within the batching deadline of 200 µs.
  static constexpr std::chrono::microseconds delay{150};

  Alarm() : timer_(timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC)) {
    if (!timer_) fail_system_call("create a timer");
  }

  /// Readable once the alarm has gone off, until it is set again or the watcher has seen it.
  int descriptor() const noexcept { return timer_.get(); }

  /// Makes it go off within `delay`.
  void ensure_set(Clock::time_point now) noexcept {
    if (due() <= now || due() > now + delay) set(now, delay);
  }

  /// The program has polled. Setting the timer takes microseconds, so it is done seldom, and early
  /// when the program `has_time`: it waits, and has only just sent what will be answered.
  void postpone(Clock::time_point now, bool has_time = false) noexcept {
    if (due() < now + (has_time ? delay / 2 : delay / 6) || due() > now + delay) set(now, delay);
    program_polls_until_.store(due(), std::memory_order_relaxed);
  }

  /// By the watcher, whenever it wakes. False if the program has polled lately, and then the alarm
  /// will go off again. Otherwise it is silent, and the watcher must look after the link.
  bool hands_over(Clock::time_point now) noexcept {
    const Clock::time_point until = program_polls_until_.load(std::memory_order_relaxed);
    if (now < until) {
      set(now, until - now);  // the watcher may have replaced the program's setting with its own
      return false;
    }
    std::uint64_t count = 0;
    if (read(timer_.get(), &count, sizeof count) > 0) due_.store({}, std::memory_order_relaxed);
    return true;
  }

  void set(Clock::time_point now, std::chrono::nanoseconds after) noexcept {
    due_.store(now + after, std::memory_order_relaxed);
    const itimerspec once{{}, {0, after.count()}};
    timerfd_settime(timer_.get(), 0, &once, nullptr);
  }

 private:
  Clock::time_point due() const noexcept { return due_.load(std::memory_order_relaxed); }

  Descriptor timer_;

  // Relaxed: when two threads set the timer at once, `due_` may be the loser's. The timer still
  // goes off, and `hands_over` then puts it right.
  std::atomic<Clock::time_point> due_{};
  std::atomic<Clock::time_point> program_polls_until_{};
};

}  // namespace isomer::rma
