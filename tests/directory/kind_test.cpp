#include "directory/fixture.hpp"

namespace isomer::directory {
namespace {

class Kinds : public Directories {
 protected:
  std::vector<int> homes(const Kind& kind, std::size_t pieces) {
    const Allocation data = directory.allocate(pieces * piece - 1, kind);
    std::vector<int> found;
    for (std::size_t index = 0; index < pieces; ++index) {
      found.push_back(directory.home_of((data.pointer<char>() + index * piece).range(1)));
    }
    std::size_t covered = 0;
    for (int home = 0; home < size; ++home) {
      for (const Range& range : data.ranges_at(home)) {
        EXPECT_EQ(found.at(range.offset / piece), home);
        covered += range.size;
      }
    }
    EXPECT_EQ(covered, data.range().size);
    return found;
  }
};

using testing::ElementsAre;

TEST_F(Kinds, SayWhereEachPieceLives) {
  if (size != 4) GTEST_SKIP() << "needs four ranks";
  EXPECT_THAT(homes(Kind::even(piece), 6), ElementsAre(0, 0, 1, 1, 2, 3));
  EXPECT_THAT(homes(Kind::even(piece), 2), ElementsAre(0, 1));
  EXPECT_THAT(homes(Kind::block_cyclic(piece), 6), ElementsAre(0, 1, 2, 3, 0, 1));
  EXPECT_THAT(homes(Kind::even(piece).on({3, 1}), 3), ElementsAre(3, 3, 1));
  EXPECT_THAT(homes(Kind::block_cyclic(piece).on({2, 0}), 3), ElementsAre(2, 0, 2));
  const auto from_the_end = [](std::size_t index, std::size_t pieces, int count) {
    return static_cast<int>((pieces - 1 - index) / 2) % count;
  };
  EXPECT_THAT(homes(Kind::by_rule(piece, from_the_end), 5), ElementsAre(2, 1, 1, 0, 0));
}

TEST_F(Kinds, AllowEmptyAllocationsAndRanges) {
  const Allocation empty = directory.allocate(0);
  EXPECT_EQ(directory.acquire<char>(empty.range()).size(), 0U);
  EXPECT_THAT(empty.ranges_at(0), testing::IsEmpty());
}

TEST_F(Kinds, KeepElementsAligned) {
  struct alignas(64) Line {
    char first;
  };
  const Allocation data = directory.allocate(8 * sizeof(Line), Kind::block_cyclic(sizeof(Line)));
  for (int index = 0; index < 7; ++index) {
    auto lines = directory.acquire<const Line>(data.pointer<Line>() + index, 1 + index % 2);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(lines.data()) % alignof(Line), 0U);
  }
}

}  // namespace
}  // namespace isomer::directory
