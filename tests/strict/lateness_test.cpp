#include "strict/lateness.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace isomer::strict {
namespace {

using namespace std::chrono_literals;

std::vector<std::uint64_t> draws_of(Lateness lateness) {
  std::vector<std::uint64_t> draws;
  for (std::uintptr_t visit = 0; visit < 50; ++visit) {
    const Lateness::Draw draw = lateness.draw(visit % 3);
    draws.insert(draws.end(),
                 {static_cast<std::uint64_t>(draw.time.count()), draw.gap_after(0, 9)});
  }
  return draws;
}

TEST(Lateness, FollowsFromTheSeedAndTheRank) {
  EXPECT_EQ(draws_of({7, 1}), draws_of({7, 1}));
  EXPECT_NE(draws_of({7, 1}), draws_of({8, 1}));
  EXPECT_NE(draws_of({7, 1}), draws_of({7, 2}));
}

TEST(Lateness, AtOneLineIsUntouchedByVisitsToAnother) {
  Lateness once(7, 1);
  Lateness twice(7, 1);
  once.draw(1);
  twice.draw(1);
  twice.draw(1);
  EXPECT_EQ(once.draw(2).time, twice.draw(2).time);
}

TEST(Lateness, CostsALoopLittleAndIsWholeAgainAtANewLine) {
  Lateness lateness(0, 0);
  std::chrono::nanoseconds total{};
  for (int turn = 0; turn < 100'000; ++turn) total += lateness.draw(1).time;
  EXPECT_LT(total, 400ms);
  const Lateness::Draw first = lateness.draw(2);
  EXPECT_GE(first.time, 15ms);
  EXPECT_EQ(first.gap_after(3, 9), 3U);
}

}  // namespace
}  // namespace isomer::strict
