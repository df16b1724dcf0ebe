#include "transport/ucx/burst_history.hpp"

#include <gtest/gtest.h>

namespace isomer::transport {
namespace {

/// Sends that many messages that may be held, and waits. Gives the number that were held.
int held_of_burst(BurstHistory& history, int messages) {
  int held = 0;
  for (int message = 0; message < messages; ++message) held += history.add(true) ? 1 : 0;
  history.end();
  return held;
}

TEST(BurstHistory, StopsHoldingLoneMessagesAndStartsAgainWithASecond) {
  BurstHistory history;
  for (int burst = 0; burst < BurstHistory::lone_bursts_to_believe; ++burst)
    EXPECT_EQ(held_of_burst(history, 1), 1);
  EXPECT_EQ(held_of_burst(history, 1), 0);
  EXPECT_EQ(held_of_burst(history, 5), 4);
  EXPECT_EQ(held_of_burst(history, 5), 5);
}

TEST(BurstHistory, GoesOnHoldingAPutThatItsFlushFollows) {
  BurstHistory history;
  for (int burst = 0; burst < 3 * BurstHistory::lone_bursts_to_believe; ++burst) {
    EXPECT_TRUE(history.add(true));
    EXPECT_FALSE(history.add(false));
    history.end();
  }
}

TEST(BurstHistory, LearnsNothingFromUrgentMessagesOrIdleWaits) {
  BurstHistory history;
  for (int burst = 0; burst < 3 * BurstHistory::lone_bursts_to_believe; ++burst) {
    EXPECT_FALSE(history.add(false));
    history.end();
    history.end();
  }
  EXPECT_EQ(held_of_burst(history, 1), 1);
}

}  // namespace
}  // namespace isomer::transport
