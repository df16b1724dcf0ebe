#include "rma/node/lookout.hpp"

#include <gtest/gtest.h>

namespace isomer::rma {
namespace {

class LookoutTest : public testing::Test {
 protected:
  static constexpr unsigned looks = 3000;

  LookoutTest() { slot.sequence = 8; }

  bool finds(std::uint32_t number) { return lookout.fills_soon(slot, number); }

  Inbox::Slot slot{};  // holds message 7
  Lookout lookout{looks};
};

TEST_F(LookoutTest, TakesOnlyALateAnswerForAFarOne) {
  EXPECT_FALSE(lookout.seems_far(looks));
  EXPECT_FALSE(lookout.seems_far(looks - 100));
  EXPECT_TRUE(lookout.seems_far(1));
}

/// A wait that ran out makes the next one pause between its looks, and that one does not.
TEST_F(LookoutTest, FindsTheSameWhetherOrNotItPauses) {
  for (int waits_that_ran_out = 0; waits_that_ran_out < 4; ++waits_that_ran_out) {
    for (int wait = 0; wait < waits_that_ran_out; ++wait) EXPECT_FALSE(finds(8));
    EXPECT_TRUE(finds(7)) << "after " << waits_that_ran_out;
  }
}

}  // namespace
}  // namespace isomer::rma
