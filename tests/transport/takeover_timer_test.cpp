#include "transport/ucx/takeover_timer.hpp"

#include <gtest/gtest.h>
#include <poll.h>

namespace isomer::transport {
namespace {

using namespace std::chrono_literals;

bool goes_off(const TakeoverTimer& timer, int within_milliseconds = 10'000) {
  pollfd wanted{timer.descriptor(), POLLIN, 0};
  return poll(&wanted, 1, within_milliseconds) == 1;
}

TEST(TakeoverTimer, HandsOverOnceTheProgramHasStoppedPolling) {
  TakeoverTimer timer;
  const auto now = TakeoverTimer::Clock::now();
  timer.postpone(now);
  ASSERT_TRUE(goes_off(timer));
  EXPECT_TRUE(timer.hands_over(now + TakeoverTimer::delay));
  EXPECT_FALSE(goes_off(timer, 0));
}

TEST(TakeoverTimer, GoesOffAgainIfTheNetworkThreadHadShortenedTheProgramsSetting) {
  TakeoverTimer timer;
  const auto now = TakeoverTimer::Clock::now();
  timer.postpone(now);
  timer.set(now, 1us);
  ASSERT_TRUE(goes_off(timer));
  EXPECT_FALSE(timer.hands_over(now + 1us));
  EXPECT_TRUE(goes_off(timer));
}

TEST(TakeoverTimer, CanBeSetAfterGoingOffEarlierThanItWasDue) {
  TakeoverTimer timer;
  const auto now = TakeoverTimer::Clock::now();
  timer.set(now + 100us, 1us);
  ASSERT_TRUE(goes_off(timer));
  EXPECT_TRUE(timer.hands_over(now));
  timer.ensure_set(now);
  EXPECT_TRUE(goes_off(timer));
}

/// These tests tell the timer the time, and ask whether the network thread would take over.
class TimerOfABusyProgram : public testing::Test {
 protected:
  TimerOfABusyProgram() {
    poll_for(TakeoverTimer::delay * 2 * TakeoverTimer::short_settings_after_an_absence);
  }

  void poll_for(TakeoverTimer::Clock::duration time) {
    for (const auto end = now + time; now < end;) timer.postpone(now += 10us);
  }

  /// Of a hundred polls, those after which an absence of `time` would go unnoticed.
  int patient_polls(TakeoverTimer::Clock::duration time) {
    int patient = 0;
    for (int poll = 0; poll < 100; ++poll) {
      poll_for(10us);
      patient += static_cast<int>(now + time < timer.program_polls_until());
    }
    return patient;
  }

  std::chrono::nanoseconds time_left() const {
    itimerspec setting{};
    timerfd_gettime(timer.descriptor(), &setting);
    return std::chrono::nanoseconds(setting.it_value.tv_nsec);
  }

  TakeoverTimer timer;
  TakeoverTimer::Clock::time_point now = TakeoverTimer::Clock::now();
};

TEST_F(TimerOfABusyProgram, IsSetForLonger) {
  EXPECT_GT(patient_polls(TakeoverTimer::delay), 80);
  EXPECT_EQ(patient_polls(TakeoverTimer::long_delay), 0);
}

TEST_F(TimerOfABusyProgram, IsShortAgainAfterAnAbsence) {
  now += 2 * TakeoverTimer::delay;
  EXPECT_EQ(patient_polls(TakeoverTimer::delay), 0);
}

TEST_F(TimerOfABusyProgram, IsPutOffByAStreamOnlyForAWhile) {
  // It is on record as about to go off, but is really far from that, so a new setting shows.
  const auto is_put_off_at = [&](TakeoverTimer::Clock::time_point time) {
    timer.set(time - 900ms, 900ms);
    timer.postpone_for_stream(time);
    return time_left() <= TakeoverTimer::delay;
  };
  EXPECT_TRUE(is_put_off_at(now + TakeoverTimer::delay));
  EXPECT_FALSE(is_put_off_at(now + TakeoverTimer::long_delay));
}

TEST_F(TimerOfABusyProgram, StillKeepsTheDeadlineOfWhatIsHeld) {
  for (const bool thread_has_woken : {false, true}) {
    for (int poll = 0;
         poll < 1000 && timer.program_polls_until() != now + TakeoverTimer::long_delay; ++poll) {
      poll_for(10us);
    }
    ASSERT_EQ(timer.program_polls_until(), now + TakeoverTimer::long_delay);
    // That shortens the timer, but not the time for which the network thread stays away.
    if (thread_has_woken) timer.hands_over(now);
    timer.ensure_set(now);
    EXPECT_LE(time_left(), TakeoverTimer::delay);
    EXPECT_TRUE(timer.hands_over(now + TakeoverTimer::delay));
  }
}

}  // namespace
}  // namespace isomer::transport
