// A dead man's switch: it wakes the network thread when the program has stopped polling an
// endpoint.
//
// The kernel reprograms the processor's timer whenever its own earliest one changes, which takes
// 9 µs in some virtual machines. Putting one timerfd off does that twice, as it is cancelled and as
// it is set. So two take turns, and the later is set before the earlier is cancelled.
#pragma once

#include <sys/timerfd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <utility>

#include "platform/descriptor.hpp"
#include "util/error.hpp"
#include "util/standard_streams.hpp"

namespace isomer::transport {

/// Calls are for holders of the endpoint's lock, unless they are the network thread's.
class TakeoverTimer {
 public:
  using Clock = std::chrono::steady_clock;

  /// Leaves the network thread time to wake within the batching deadline of 200 µs.
  static constexpr std::chrono::microseconds delay{150};

  /// A takeover costs the program tens of microseconds, and helps only if the program goes away and
  /// its peers need it. So a program that holds nothing back is given this share of the time for
  /// which it has not been away for `delay`, or has served nobody, up to a bound.
  static constexpr int patience_divisor = 8;
  static constexpr std::chrono::microseconds longest_delay{4000};

  /// How long a program that only sends may keep the network thread from serving its peers.
  static constexpr std::chrono::microseconds longest_stream{1000};

  TakeoverTimer() {
    occupy_closed_streams();
    for (Descriptor& timer : timers_) {
      timer = Descriptor(timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC));
      if (!timer) fail_system_call("create a timer");
    }
  }

  /// One is readable once the timer has gone off, until it is set again or the network thread has
  /// seen it.
  std::array<int, 2> descriptors() const noexcept { return {timers_[0].get(), timers_[1].get()}; }

  /// Makes it go off within `delay`.
  void ensure_set(Clock::time_point now) noexcept {
    short_settings_left_ = short_settings_after_a_hold;
    program_polls_until_.store(std::min(program_polls_until(), now + delay),
                               std::memory_order_relaxed);
    if (due() <= now || due() > now + delay) replace(now, delay);
  }

  /// Makes it go off within `longest_delay`, for work that has no deadline of its own.
  void ensure_running(Clock::time_point now) noexcept {
    if (due() <= now) replace(now, delay);
  }

  /// The program has sent what it held and goes on sending, so the network thread would only be in
  /// its way. But peers must be served too.
  void postpone_for_stream(Clock::time_point now) noexcept {
    if (due() < now + delay / 2 && now + delay < last_poll_ + longest_stream) replace(now, delay);
  }

  /// The program polls. Setting the timer takes microseconds, so it is done seldom, and early when
  /// the program `has_time`: it has only just sent what will be answered.
  void postpone(Clock::time_point now, bool has_time = false) noexcept {
    const Clock::duration gap = now - std::exchange(last_poll_, now);
    if (gap - std::exchange(time_in_transfers_, {}) > delay) last_absence_ = now;
    if (std::exchange(has_served_, false)) last_service_ = now;
    const Clock::duration after = patience(now);
    longest_gap_ = std::min(std::max(longest_gap_, gap + gap / 4), after / 2);
    const auto margin = std::max<Clock::duration>(longest_gap_, has_time ? delay / 5 : delay / 10);
    if (due() < now + margin || due() > now + after) {
      short_settings_left_ = std::max(short_settings_left_ - 1, 0);
      longest_gap_ -= longest_gap_ / 4;
      replace(now, after);
      // Again, or a rival's shorter setting could be on record and hide this one from `ensure_set`.
      due_.store(now + after, std::memory_order_relaxed);
    }
    program_polls_until_.store(due(), std::memory_order_relaxed);
  }

  /// The program has spent `time` on a long transfer, which is no sign that it goes away to
  /// compute.
  void note_transfer(Clock::duration time) noexcept { time_in_transfers_ += time; }

  /// There is work that somebody may be waiting for, and that the network thread could do.
  void note_service() noexcept { has_served_ = true; }

  Clock::time_point last_poll() const noexcept { return last_poll_; }

  /// By the network thread, whenever it wakes. False if the program has polled lately, and then the
  /// timer will go off again. Otherwise it is silent, and the network thread must look after the
  /// endpoint.
  bool hands_over(Clock::time_point now) noexcept {
    // Silenced first: a setting that the program makes after this is sure to be heard.
    bool has_gone_off = false;
    for (const Descriptor& timer : timers_) {
      std::uint64_t count = 0;
      has_gone_off |= read(timer.get(), &count, sizeof count) > 0;
    }
    const Clock::time_point until = program_polls_until();
    if (now < until) {
      // The network thread may have replaced the program's setting with its own, and may do so now.
      set(now, std::min<Clock::duration>(until - now, delay));
      return false;
    }
    if (has_gone_off) due_.store({}, std::memory_order_relaxed);
    return true;
  }

  /// The network thread stays away for so long.
  Clock::time_point program_polls_until() const noexcept {
    return program_polls_until_.load(std::memory_order_relaxed);
  }

  /// By the network thread. It cancels nothing, so no race with the program leaves both timers off.
  void set(Clock::time_point now, std::chrono::nanoseconds after) noexcept {
    due_.store(now + after, std::memory_order_relaxed);
    arm(in_use_.load(std::memory_order_relaxed), after);
  }

 private:
  Clock::time_point due() const noexcept { return due_.load(std::memory_order_relaxed); }

  Clock::duration patience(Clock::time_point now) const noexcept {
    const auto share_since = [now](Clock::time_point then) {
      return std::clamp<Clock::duration>((now - then) / patience_divisor, delay, longest_delay);
    };
    // The next hold would only shorten a longer setting again.
    const Clock::duration as_it_stays =
        short_settings_left_ != 0 ? delay : share_since(last_absence_);
    const bool comes_and_goes = now - last_absence_ <= longest_delay;
    return comes_and_goes ? std::max(as_it_stays, share_since(last_service_)) : as_it_stays;
  }

  void replace(Clock::time_point now, std::chrono::nanoseconds after) noexcept {
    const std::size_t former = in_use_.load(std::memory_order_relaxed);
    in_use_.store(1 - former, std::memory_order_relaxed);
    set(now, after);
    arm(former, {});
  }

  /// No time at all cancels it.
  void arm(std::size_t which, std::chrono::nanoseconds after) noexcept {
    const itimerspec once{{}, {0, after.count()}};
    timerfd_settime(timers_[which].get(), 0, &once, nullptr);
  }

  static constexpr int short_settings_after_a_hold = 2;

  std::array<Descriptor, 2> timers_;

  // Guarded by the endpoint's lock.
  Clock::time_point last_absence_;
  Clock::time_point last_service_;
  bool has_served_ = true;  // since then
  Clock::time_point last_poll_;
  Clock::duration time_in_transfers_{};  // since then
  Clock::duration longest_gap_{};  // between recent polls, with some room; the next may be as long
  int short_settings_left_ = 0;

  // Relaxed: when two threads set the timer at once, `due_` may be the loser's, and both timers may
  // be set. One still goes off, and `hands_over` then puts it right.
  std::atomic<std::size_t> in_use_{0};
  std::atomic<Clock::time_point> due_{};
  std::atomic<Clock::time_point> program_polls_until_{};
};

}  // namespace isomer::transport
