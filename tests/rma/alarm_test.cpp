#include "rma/network/alarm.hpp"

#include <gtest/gtest.h>
#include <poll.h>

namespace isomer::rma {
namespace {

using namespace std::chrono_literals;

bool goes_off(const Alarm& alarm, int within_milliseconds = 10'000) {
  pollfd wanted{alarm.descriptor(), POLLIN, 0};
  return poll(&wanted, 1, within_milliseconds) == 1;
}

TEST(Alarm, HandsOverOnceTheProgramHasStoppedPolling) {
  Alarm alarm;
  const auto now = Alarm::Clock::now();
  alarm.postpone(now);
  ASSERT_TRUE(goes_off(alarm));
  EXPECT_TRUE(alarm.hands_over(now + Alarm::delay));
  EXPECT_FALSE(goes_off(alarm, 0));
}

TEST(Alarm, GoesOffAgainIfTheWatcherHadShortenedTheProgramsSetting) {
  Alarm alarm;
  const auto now = Alarm::Clock::now();
  alarm.postpone(now);
  alarm.set(now, 1us);
  ASSERT_TRUE(goes_off(alarm));
  EXPECT_FALSE(alarm.hands_over(now + 1us));
  EXPECT_TRUE(goes_off(alarm));
}

TEST(Alarm, CanBeSetAfterGoingOffEarlierThanItWasDue) {
  Alarm alarm;
  const auto now = Alarm::Clock::now();
  alarm.set(now + 100us, 1us);
  ASSERT_TRUE(goes_off(alarm));
  EXPECT_TRUE(alarm.hands_over(now));
  alarm.ensure_set(now);
  EXPECT_TRUE(goes_off(alarm));
}

/// These tests tell the alarm the time, and ask whether the watcher would take over.
class AlarmOfABusyProgram : public testing::Test {
 protected:
  AlarmOfABusyProgram() { poll_for(Alarm::delay * 2 * Alarm::short_settings_after_an_absence); }

  void poll_for(Alarm::Clock::duration time) {
    for (const auto end = now + time; now < end;) alarm.postpone(now += 10us);
  }

  /// Of a hundred polls, those after which an absence of `time` would go unnoticed.
  int patient_polls(Alarm::Clock::duration time) {
    int patient = 0;
    for (int poll = 0; poll < 100; ++poll) {
      poll_for(10us);
      patient += static_cast<int>(now + time < alarm.program_polls_until());
    }
    return patient;
  }

  std::chrono::nanoseconds time_left() const {
    itimerspec setting{};
    timerfd_gettime(alarm.descriptor(), &setting);
    return std::chrono::nanoseconds(setting.it_value.tv_nsec);
  }

  Alarm alarm;
  Alarm::Clock::time_point now = Alarm::Clock::now();
};

TEST_F(AlarmOfABusyProgram, IsSetForLonger) {
  EXPECT_GT(patient_polls(Alarm::delay), 80);
  EXPECT_EQ(patient_polls(Alarm::long_delay), 0);
}

TEST_F(AlarmOfABusyProgram, IsShortAgainAfterAnAbsence) {
  now += 2 * Alarm::delay;
  EXPECT_EQ(patient_polls(Alarm::delay), 0);
}

TEST_F(AlarmOfABusyProgram, IsPutOffByAStreamOnlyForAWhile) {
  // It is on record as about to go off, but is really far from that, so a new setting shows.
  const auto is_put_off_at = [&](Alarm::Clock::time_point time) {
    alarm.set(time - 900ms, 900ms);
    alarm.postpone_for_stream(time);
    return time_left() <= Alarm::delay;
  };
  EXPECT_TRUE(is_put_off_at(now + Alarm::delay));
  EXPECT_FALSE(is_put_off_at(now + Alarm::long_delay));
}

TEST_F(AlarmOfABusyProgram, StillKeepsTheDeadlineOfWhatIsHeld) {
  for (const bool watcher_has_woken : {false, true}) {
    for (int poll = 0; poll < 1000 && alarm.program_polls_until() != now + Alarm::long_delay;
         ++poll) {
      poll_for(10us);
    }
    ASSERT_EQ(alarm.program_polls_until(), now + Alarm::long_delay);
    // That shortens the timer, but not the time for which the watcher stays away.
    if (watcher_has_woken) alarm.hands_over(now);
    alarm.ensure_set(now);
    EXPECT_LE(time_left(), Alarm::delay);
    EXPECT_TRUE(alarm.hands_over(now + Alarm::delay));
  }
}

}  // namespace
}  // namespace isomer::rma
