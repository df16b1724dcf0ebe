#include "rma/node/lookout.hpp"

#include <gtest/gtest.h>

namespace isomer::rma {
namespace {

constexpr unsigned looks_in_a_wait = 3000;

TEST(Lookout, TakesOnlyALateAnswerForAFarOne) {
  const Lookout lookout(looks_in_a_wait);
  EXPECT_FALSE(lookout.seems_far(looks_in_a_wait));
  EXPECT_FALSE(lookout.seems_far(looks_in_a_wait - 100));
  EXPECT_TRUE(lookout.seems_far(1));
}

TEST(Lookout, FindsTheSameWhetherOrNotItPauses) {
  const Lookout lookout(looks_in_a_wait);
  Inbox::Slot slot{};
  slot.sequence = 8;
  for (const bool pauses : {false, true}) {
    EXPECT_TRUE(lookout.fills_soon(slot, 7, pauses));
    EXPECT_FALSE(lookout.fills_soon(slot, 8, pauses));
  }
}

}  // namespace
}  // namespace isomer::rma
