#include "rma/node/rhythm.hpp"

#include <gtest/gtest.h>

#include <array>
#include <vector>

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

  void send(std::uint32_t index) {
    rhythm.before_sending(slots.at(index), index);
    rhythm.after_sending(slots.at(index));
  }

  /// Which slots it knocks on when it sends in that one.
  std::vector<int> knocked_on_sending(std::uint32_t index) {
    for (Inbox::Slot& slot : slots) slot.knocker = 1;
    send(index);
    std::vector<int> knocked;
    for (int slot = 0; slot < std::ssize(slots); ++slot) {
      if (slots.at(slot).knocker == 0) knocked.push_back(slot);
    }
    return knocked;
  }

  std::array<Inbox::Slot, 12> slots{};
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

TEST_F(RhythmTest, TakesTheSlotsOfAStreamTogether) {
  for (const std::uint32_t index : {0, 1, 2, 3}) EXPECT_TRUE(knocked_on_sending(index).empty());
  EXPECT_EQ(knocked_on_sending(4), (std::vector{5, 6, 7}));
  EXPECT_TRUE(knocked_on_sending(5).empty());
}

TEST_F(RhythmTest, LeavesTheSlotsAfterAReplyOrAnotherSendersMessage) {
  send(3);
  rhythm.claim_for_reply();
  EXPECT_TRUE(knocked_on_sending(4).empty());
  EXPECT_TRUE(knocked_on_sending(8).empty());
}

}  // namespace
}  // namespace isomer::rma
