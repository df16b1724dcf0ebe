#include "rma/node/rhythm.hpp"

#include <gtest/gtest.h>

#include <array>

namespace isomer::rma {
namespace {

class RhythmTest : public testing::Test {
 protected:
  /// Sends in slot 0 and replies to the answer in slot 1. Says whether it then knocks on slot 2.
  bool knocks_ahead() {
    for (Inbox::Slot& slot : slots) slot.knocker = 1;
    send(0);
    rhythm.claim_for_reply();
    send(1);
    return slots[2].knocker == 0;
  }

  void send(std::size_t index) {
    rhythm.before_sending(slots.at(index));
    rhythm.after_sending(slots.at(index));
  }

  std::array<Inbox::Slot, 4> slots{};
  Rhythm rhythm;
};

TEST_F(RhythmTest, MakesAWaiterPollAfterARunOfWatches) {
  for (int run = 0; run < 2; ++run) {
    for (int watch = 0; watch < Rhythm::watches_between_polls; ++watch) {
      ASSERT_TRUE(rhythm.try_begin_watch());
    }
    EXPECT_FALSE(rhythm.try_begin_watch());
    rhythm.begin_run({}, 0);
  }
}

TEST_F(RhythmTest, MakesAConsumerThatNeverWaitsPollToo) {
  int polls = 0;
  for (std::uint64_t handled = 0; handled <= 3 * Rhythm::takes_between_polls; ++handled) {
    if (rhythm.may_take_at_once(handled) || rhythm.try_begin_watch()) continue;
    ++polls;
    rhythm.begin_run({}, 0);
  }
  EXPECT_EQ(polls, 3);
}

TEST_F(RhythmTest, KnocksAheadAfterAReplyAndThenSkipsOneLook) {
  Habits::Clock::time_point now;
  for (int run = 0; run < 100 && !knocks_ahead(); ++run) {
    rhythm.begin_run(now += std::chrono::microseconds(10), 0);
  }
  ASSERT_EQ(slots[2].knocker, 0) << "it tries the habit";
  EXPECT_FALSE(rhythm.may_take_at_once(0));
  EXPECT_TRUE(rhythm.try_begin_watch());
  EXPECT_TRUE(rhythm.may_take_at_once(1));

  send(2);
  EXPECT_EQ(slots[3].knocker, 1) << "a second message is no reply";
}

}  // namespace
}  // namespace isomer::rma
