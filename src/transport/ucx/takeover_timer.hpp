// A dead man's switch: it wakes the network thread when the program has stopped polling an
// endpoint.
#pragma once

#include <sys/timerfd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <utility>

#include "platform/descriptor.hpp"
#include "util/error.hpp"
#include "util/standard_streams.hpp"

namespace isomer::transport {

/// `ensure_set` and both ways to postpone are for holders of the endpoint's lock.
class TakeoverTimer {
 public:
  using Clock = std::chrono::steady_clock;

  /// Leaves the network thread time to wake within the batching deadline of 200 µs.
  static constexpr std::chrono::microseconds delay{150};

  /// The delay for a program that has lately held nothing back and never been long between polls.
  /// On some hosts, setting the timer takes 16 µs.
  static constexpr std::chrono::microseconds long_delay{1000};
  static constexpr int short_settings_after_an_absence = 64;

  TakeoverTimer() {
    occupy_closed_streams();
    timer_ = Descriptor(timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC));
    if (!timer_) fail_system_call("create a timer");
  }

  /// Readable once the timer has gone off, until it is set again or the network thread has seen it.
  int descriptor() const noexcept { return timer_.get(); }

  /// Makes it go off within `delay`.
  void ensure_set(Clock::time_point now) noexcept {
    short_settings_left_ = std::max(short_settings_left_, short_settings_after_a_hold);
    program_polls_until_.store(std::min(program_polls_until(), now + delay),
                               std::memory_order_relaxed);
    if (due() <= now || due() > now + delay) set(now, delay);
  }

  /// The program has sent what it held and goes on sending, so the network thread would only be in
  /// its way. But peers must be served too.
  void postpone_for_stream(Clock::time_point now) noexcept {
    if (due() < now + delay / 2 && now + delay < last_poll_ + long_delay) set(now, delay);
  }

  /// The program has polled. Setting the timer takes microseconds, so it is done seldom, and early
  /// when the program `has_time`: it waits, and has only just sent what will be answered.
  void postpone(Clock::time_point now, bool has_time = false) noexcept {
    if (now - std::exchange(last_poll_, now) > delay) {
      short_settings_left_ = short_settings_after_an_absence;
    }
    const auto after = short_settings_left_ != 0 ? delay : long_delay;
    if (due() < now + (has_time ? delay / 2 : delay / 6) || due() > now + after) {
      short_settings_left_ = std::max(short_settings_left_ - 1, 0);
      set(now, after);
      // Again, or a rival's shorter setting could be on record and hide this one from `ensure_set`.
      due_.store(now + after, std::memory_order_relaxed);
    }
    program_polls_until_.store(due(), std::memory_order_relaxed);
  }

  /// By the network thread, whenever it wakes. False if the program has polled lately, and then the
  /// timer will go off again. Otherwise it is silent, and the network thread must look after the
  /// endpoint.
  bool hands_over(Clock::time_point now) noexcept {
    const Clock::time_point until = program_polls_until();
    if (now < until) {
      // The network thread may have replaced the program's setting with its own, and may do so now.
      set(now, std::min<Clock::duration>(until - now, delay));
      return false;
    }
    std::uint64_t count = 0;
    if (read(timer_.get(), &count, sizeof count) > 0) due_.store({}, std::memory_order_relaxed);
    return true;
  }

  /// The network thread stays away for so long.
  Clock::time_point program_polls_until() const noexcept {
    return program_polls_until_.load(std::memory_order_relaxed);
  }

  void set(Clock::time_point now, std::chrono::nanoseconds after) noexcept {
    due_.store(now + after, std::memory_order_relaxed);
    const itimerspec once{{}, {0, after.count()}};
    timerfd_settime(timer_.get(), 0, &once, nullptr);
  }

 private:
  Clock::time_point due() const noexcept { return due_.load(std::memory_order_relaxed); }

  static constexpr int short_settings_after_a_hold = 2;

  Descriptor timer_;

  // Guarded by the endpoint's lock.
  Clock::time_point last_poll_;
  int short_settings_left_ = 0;

  // Relaxed: when two threads set the timer at once, `due_` may be the loser's. The timer still
  // goes off, and `hands_over` then puts it right.
  std::atomic<Clock::time_point> due_{};
  std::atomic<Clock::time_point> program_polls_until_{};
};

}  // namespace isomer::transport
