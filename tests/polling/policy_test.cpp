#include "polling/policy.hpp"

#include <gmock/gmock.h>

#include <array>
#include <set>
#include <vector>

#include "settings/settings.hpp"
#include "util/error.hpp"

namespace isomer::polling {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// A policy and its lanes. A busy lane never runs dry.
class Receiver final : public Device {
 public:
  explicit Receiver(std::string_view policy, int lanes = 4) : ranks_(lanes + 1) {
    for (int sender = 0; sender < lanes; ++sender) {
      lanes_.at(sender).signal = &signals_.at(sender);
      lanes_.at(sender).sender = sender;
      open.push_back(&lanes_.at(sender));
    }
    policy_ = make_policy(policy, *this);
    if (lanes != 0) on_lane_opened();
  }

  void on_lane_opened() { policy_->on_lane_opened(open); }

  Receiver& only_busy(const std::vector<int>& senders, bool ring = true) {
    for (auto& signal : signals_) signal = 0;
    for (const int sender : senders) {
      signals_.at(sender) = 1;
      if (ring) ready_bits_.ring(sender);
    }
    return *this;
  }

  /// The senders whose lanes the policy chooses next, with -1 for none.
  std::vector<int> choices(std::size_t count = 5) {
    std::vector<int> senders(count);
    for (int& sender : senders) {
      const Lane* const lane = policy_->next(open);
      sender = lane == nullptr ? -1 : lane->sender;
    }
    return senders;
  }

  std::vector<Lane*> open;
  std::set<int> expected;

 private:
  int ranks() const noexcept override { return ranks_; }
  bool is_expected(const Lane& lane) noexcept override { return expected.contains(lane.sender); }
  ReadyBits& make_ready_bits() override { return ready_bits_; }

  int ranks_;
  std::array<std::atomic<std::uint8_t>, 80> signals_{};
  std::array<Lane, 80> lanes_;
  ReadyBits ready_bits_;
  std::unique_ptr<Policy> policy_;
};

TEST(Polling, NaiveStartsWithTheFirstLane) {
  EXPECT_THAT(Receiver("naive").only_busy({1, 3}).choices(), Each(1));
}

TEST(Polling, FairStartsAfterTheLastHit) {
  EXPECT_THAT(Receiver("fair").only_busy({0, 1, 3}).choices(), ElementsAre(0, 1, 3, 0, 1));
}

TEST(Polling, CachedPrefersTheBusiestAndFollowsAChange) {
  Receiver receiver("cached");
  receiver.only_busy({1}).choices(3);
  receiver.only_busy({3}).choices(5000);
  EXPECT_THAT(receiver.only_busy({0, 1, 3}).choices(), Each(3));
  receiver.only_busy({1}).choices(500);
  EXPECT_THAT(receiver.only_busy({0, 1, 3}).choices(), Each(1));
}

TEST(Polling, CachedKeepsOnlyAsManyLanesAsItsSettingSays) {
  const int kept = static_cast<int>(settings().cached_lanes);
  Receiver receiver("cached", kept + 2);
  for (int sender = 0; sender < kept; ++sender) receiver.only_busy({sender}).choices(20);
  EXPECT_THAT(receiver.only_busy({kept, kept + 1}).choices(3), ElementsAre(kept, kept + 1, kept));
  receiver.only_busy({kept + 1}).choices(30);
  EXPECT_THAT(receiver.only_busy({0, kept, kept + 1}).choices(), Each(kept + 1));
}

TEST(Polling, PostedTakesExpectedLanesInTurnBeforeAnyOther) {
  Receiver receiver("posted");
  receiver.expected = {1, 3};
  EXPECT_THAT(receiver.only_busy({0, 1, 2, 3}).choices(), ElementsAre(1, 3, 1, 3, 1));
  EXPECT_THAT(receiver.only_busy({0, 2}).choices(), ElementsAre(0, 2, 0, 2, 0));
}

TEST(Polling, PairFitsOnlyTwoRanks) {
  EXPECT_THAT(Receiver("pair", 1).only_busy({0}).choices(), Each(0));
  EXPECT_THAT([] { Receiver("pair", 2); },
              ThrowsMessage<Error>(HasSubstr("only one other rank, but the job has 3 ranks")));
}

TEST(Polling, DoorbellTakesInTurnOnlyThoseThatRang) {
  Receiver receiver("doorbell");
  receiver.choices();
  EXPECT_THAT(receiver.only_busy({2}, false).choices(), Each(-1));
  EXPECT_THAT(receiver.only_busy({0, 1, 3}).choices(), ElementsAre(0, 1, 3, 0, 1));
}

TEST(Polling, DoorbellFindsASenderThatRangBeforeItsLaneOpened) {
  Receiver receiver("doorbell");
  Lane* const late = receiver.open.back();
  receiver.open.pop_back();
  receiver.on_lane_opened();
  EXPECT_THAT(receiver.only_busy({3}).choices(), Each(-1));
  receiver.open.push_back(late);
  receiver.on_lane_opened();
  EXPECT_THAT(receiver.choices(), Each(3));
}

TEST(Polling, EveryPolicyFindsALoneBusyLaneAndChoosesNoEmptyOne) {
  for (const std::string_view name :
       {"", "naive", "fair", "cached", "posted", "pair", "doorbell"}) {
    EXPECT_THAT(Receiver(name, 0).choices(), Each(-1)) << name;
    const int lanes = name == "pair" ? 1 : 80;
    Receiver receiver(name, lanes);
    for (int sender = lanes - 1; sender >= 0; --sender) {
      EXPECT_THAT(receiver.only_busy({sender}).choices(), Each(sender)) << name;
      EXPECT_THAT(receiver.only_busy({}).choices(), Each(-1)) << name;
    }
  }
}

TEST(Polling, AnUnknownNameIsRefusedWithTheChoices) {
  EXPECT_THAT(
      [] { Receiver("eager", 1); },
      ThrowsMessage<Error>(AllOf(HasSubstr("ISOMER_POLLING is 'eager'"),
                                 HasSubstr("cached, doorbell, fair, naive, pair, posted"))));
}

}  // namespace
}  // namespace isomer::polling
