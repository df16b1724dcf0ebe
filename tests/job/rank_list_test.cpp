#include "job/rank_list.hpp"

#include <gmock/gmock.h>

#include "job/node_map.hpp"

namespace isomer {
namespace {

TEST(RankList, IsARangeWheneverItCanBeAndFindsEveryRank) {
  using Case = std::pair<std::vector<int>, bool>;
  for (const auto& [ranks, is_range] : {Case{{}, true}, Case{{4}, true}, Case{{9, 6, 3, 0}, true},
                                        Case{{2, 7, 12}, true}, Case{{5, 1, 2, 9}, false}}) {
    const RankList list(ranks);
    EXPECT_EQ(list.is_range(), is_range);
    EXPECT_EQ(list.expanded(), ranks);
    for (int rank = -3; rank < 20; ++rank) {
      const auto found = std::ranges::find(ranks, rank);
      EXPECT_EQ(list.find(rank), found == ranks.end() ? -1 : found - ranks.begin()) << rank;
    }
  }
}

TEST(RankList, SelectsARangeFromARangeWithoutListingIt) {
  const RankList chosen =
      RankList::range(1, 1'000'000'000, 2).select(RankList::range(999'999'999, 500'000'000, -2));
  EXPECT_TRUE(chosen.is_range());
  EXPECT_EQ(chosen.front(), 1'999'999'999);
  EXPECT_EQ(chosen[499'999'999], 3);
}

TEST(NodeMap, GrowsWithTheNodesAloneHoweverALauncherDealsTheRanks) {
  constexpr int ranks = 10'001;
  constexpr int nodes = 7;
  for (const int block : {1, 16, ranks / nodes + 1}) {
    std::vector<int> node_of_each(ranks);
    for (int rank = 0; rank < ranks; ++rank) node_of_each[rank] = rank / block % nodes;
    const std::vector<std::byte> encoded = NodeMap(node_of_each).encode();
    EXPECT_LT(encoded.size(), 100U);
    const NodeMap map = NodeMap::decode(encoded);
    for (int rank = 0; rank < ranks; ++rank) ASSERT_EQ(map.node_of(rank), node_of_each[rank]);
    EXPECT_EQ(map.leaders().back(), (nodes - 1) * block);
    EXPECT_EQ(map.is_in_blocks(), block > 16);
  }
}

TEST(NodeMap, TakesAnyPlacement) {
  const std::vector node_of_each{0, 1, 0, 0, 2, 1, 3};
  const NodeMap map(node_of_each);
  for (int rank = 0; rank < 7; ++rank) EXPECT_EQ(map.node_of(rank), node_of_each[rank]);
  EXPECT_THAT(map.leaders(), testing::ElementsAre(0, 1, 4, 6));
  EXPECT_FALSE(map.is_in_blocks());
}

}  // namespace
}  // namespace isomer
