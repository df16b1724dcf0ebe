#include "transport/ucx/takeover_timer.hpp"

#include <gtest/gtest.h>
#include <poll.h>

namespace isomer::transport {
namespace {

using namespace std::chrono_literals;

bool goes_off(const TakeoverTimer& timer, int within_milliseconds = 10'000) {
  const auto [one, other] = timer.descriptors();
  std::array wanted{pollfd{one, POLLIN, 0}, pollfd{other, POLLIN, 0}};
  return poll(wanted.data(), wanted.size(), within_milliseconds) > 0;
}

std::chrono::nanoseconds time_left_on(int descriptor) {
  itimerspec setting{};
  timerfd_gettime(descriptor, &setting);
  return std::chrono::nanoseconds(setting.it_value.tv_nsec);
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

TEST(TakeoverTimer, ForgetsTheSettingThatItHasReplaced) {
  TakeoverTimer timer;
  const auto now = TakeoverTimer::Clock::now();
  timer.set(now, 900ms);
  timer.ensure_set(now);
  ASSERT_TRUE(goes_off(timer));
  for (const int descriptor : timer.descriptors()) EXPECT_EQ(time_left_on(descriptor), 0ns);
}

/// These tests tell the timer the time, and ask whether the network thread would take over.
class TimerOfABusyProgram : public testing::Test {
 protected:
  TimerOfABusyProgram() {
    poll_for(TakeoverTimer::longest_delay * 2 * TakeoverTimer::patience_divisor);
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
    const auto [one, other] = timer.descriptors();
    return std::max(time_left_on(one), time_left_on(other));
  }

  TakeoverTimer timer;
  TakeoverTimer::Clock::time_point now = TakeoverTimer::Clock::now();
};

TEST_F(TimerOfABusyProgram, IsSetForLonger) {
  EXPECT_GT(patient_polls(TakeoverTimer::delay), 80);
  EXPECT_EQ(patient_polls(TakeoverTimer::longest_delay), 0);
}

TEST_F(TimerOfABusyProgram, IsShortAgainAfterAnAbsenceIfPeersNeedIt) {
  timer.note_service();
  now += 2 * TakeoverTimer::delay;
  EXPECT_EQ(patient_polls(TakeoverTimer::delay), 0);
}

TEST_F(TimerOfABusyProgram, OutlastsTheStepsOfAProgramThatServesNobody) {
  for (int step = 0; step < 20; ++step) {
    now += 2 * TakeoverTimer::delay;
    timer.ensure_set(now);  // its second send is held
    poll_for(20us);
    EXPECT_GT(timer.program_polls_until(), now + 2 * TakeoverTimer::delay) << step;
  }
  timer.note_service();
  EXPECT_EQ(patient_polls(TakeoverTimer::delay), 0);
}

TEST_F(TimerOfABusyProgram, GrowsWithTheTimeSinceTheAbsence) {
  timer.note_service();
  now += 2 * TakeoverTimer::delay;
  poll_for(500us * TakeoverTimer::patience_divisor);
  EXPECT_GT(patient_polls(TakeoverTimer::delay), 50);
  EXPECT_EQ(patient_polls(1ms), 0);
}

TEST_F(TimerOfABusyProgram, TakesNoLongTransferForAnAbsence) {
  timer.note_service();
  timer.note_transfer(2 * TakeoverTimer::delay);
  now += 2 * TakeoverTimer::delay;
  EXPECT_GT(patient_polls(TakeoverTimer::delay), 80);
}

TEST_F(TimerOfABusyProgram, IsSetForAnUnfinishedSendOnlyOnceItHasGoneOff) {
  timer.set(now, 900ms);
  timer.ensure_running(now);
  EXPECT_GT(time_left(), TakeoverTimer::longest_delay);
  timer.ensure_running(now + 900ms);
  EXPECT_LE(time_left(), TakeoverTimer::delay);
  EXPECT_TRUE(goes_off(timer));
}

TEST_F(TimerOfABusyProgram, IsPutOffByAStreamOnlyForAWhile) {
  // It is on record as about to go off, but is really far from that, so a new setting shows.
  const auto is_put_off_at = [&](TakeoverTimer::Clock::time_point time) {
    timer.set(time - 900ms, 900ms);
    timer.postpone_for_stream(time);
    return time_left() <= TakeoverTimer::delay;
  };
  EXPECT_TRUE(is_put_off_at(now + TakeoverTimer::delay));
  EXPECT_FALSE(is_put_off_at(now + TakeoverTimer::longest_stream));
}

TEST_F(TimerOfABusyProgram, StillKeepsTheDeadlineOfWhatIsHeld) {
  for (const bool thread_has_woken : {false, true}) {
    for (int poll = 0;
         poll < 1000 && timer.program_polls_until() != now + TakeoverTimer::longest_delay; ++poll) {
      poll_for(10us);
    }
    ASSERT_EQ(timer.program_polls_until(), now + TakeoverTimer::longest_delay);
    // That shortens the timer, but not the time for which the network thread stays away.
    if (thread_has_woken) timer.hands_over(now);
    timer.ensure_set(now);
    EXPECT_LE(time_left(), TakeoverTimer::delay);
    EXPECT_TRUE(timer.hands_over(now + TakeoverTimer::delay));
  }
}

}  // namespace
}  // namespace isomer::transport
