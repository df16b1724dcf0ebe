// The launcher's reasoning about imagined jobs.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "../../tools/oshrun/deadlock.hpp"
#include "../../tools/oshrun/wait_report.hpp"

namespace isomer::oshrun {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;

RankState blocked_on(std::vector<int> ranks, bool needs_all = true) {
  return {RankState::Kind::blocked, {{"call", "it", 0, std::move(ranks), needs_all}}};
}

const RankState computing{};
const RankState gone{RankState::Kind::gone};

Deadlock deadlock_in(const JobState& job) {
  std::vector<bool> is_still;
  for (const RankState& rank : job) is_still.push_back(rank.kind == RankState::Kind::blocked);
  return find_deadlock(job, is_still);
}

TEST(Deadlocks, IncludeWhoWaitsForACycle) {
  const Deadlock found =
      deadlock_in({blocked_on({1}), blocked_on({2}), blocked_on({1}), computing});
  EXPECT_THAT(found.ranks, ElementsAre(0, 1, 2));
  EXPECT_THAT(found.cycle, ElementsAre(1, 2));
}

TEST(Deadlocks, TellAllFromAny) {
  EXPECT_THAT(deadlock_in({blocked_on({1, 2}), blocked_on({0}), computing}).cycle,
              ElementsAre(0, 1));
  EXPECT_THAT(deadlock_in({blocked_on({1, 2}, false), blocked_on({0}), computing}).ranks,
              IsEmpty());
  EXPECT_THAT(deadlock_in({blocked_on({}), blocked_on({0}), computing}).ranks, IsEmpty());
  EXPECT_THAT(deadlock_in({blocked_on({}), blocked_on({0})}).ranks, ElementsAre(0, 1));
}

TEST(Deadlocks, NeedNoCycleWhenARankIsGone) {
  const Deadlock found = deadlock_in({blocked_on({1}), gone, computing});
  EXPECT_THAT(found.ranks, ElementsAre(0));
  EXPECT_THAT(found.cycle, IsEmpty());
}

TEST(Deadlocks, NeedARankToHavePolledInOneWait) {
  const RankState earlier = blocked_on({1});
  RankState later = earlier;
  later.waits[0].idle = 2s;
  EXPECT_FALSE(has_stood_still(earlier, later, 1s)) << "it may have had no core";
  later.waits[0].polls = 100;
  EXPECT_TRUE(has_stood_still(earlier, later, 1s));
  EXPECT_FALSE(has_stood_still(earlier, later, 3s));
  ++later.waits[0].identity;
  EXPECT_FALSE(has_stood_still(earlier, later, 1s));
}

TEST(WaitReports, GroupLikeRanks) {
  JobState job(1000, blocked_on({0}));
  job[0] = computing;
  job[7] = gone;
  for (int rank = 500; rank < 1000; ++rank) job[rank] = blocked_on({(rank + 1) % 1000});
  job[998] = job[999] = blocked_on({3, 1}, false);
  EXPECT_EQ(describe_waits(job, [](int /*rank*/, std::uint64_t /*caller*/) { return "here"; }), R"(
  rank 0: running, and not waiting in any call
  ranks 1-6, 8-499: call here waits for rank 0: it
  rank 7: finished
  ranks 500-997: call here waits for its rank + 1: it
  ranks 998-999: call here waits for any of ranks 1, 3: it)");
}

}  // namespace
}  // namespace isomer::oshrun
