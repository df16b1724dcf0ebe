#include "shmem/triplet.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <climits>
#include <set>

namespace isomer::shmem {
namespace {

/// Walks the triplet one step at a time. Empty if it leaves the parent or repeats a PE.
std::set<int> walk_triplet(Triplet triplet, int parent_size) {
  std::set<int> members;
  long pe = triplet.start;
  for (int index = 0; index < triplet.size; ++index, pe += triplet.stride) {
    if (pe < 0 || pe >= parent_size || !members.insert(static_cast<int>(pe)).second) return {};
  }
  return members;
}

int any_between(int least, int most) {
  return *rc::gen::resize(100, rc::gen::inRange(least, most + 1));
}

TEST(Triplet, AgreesWithAWalkOverTheParent) {
  EXPECT_TRUE(rc::check([] {
    const int parent_size = any_between(1, 20);
    const int start = any_between(-1, parent_size);
    const int stride = any_between(-6, 6);
    for (int size = -1; size <= parent_size + 1; ++size) {
      const Triplet triplet{start, stride, size};
      const std::set<int> members = walk_triplet(triplet, parent_size);
      RC_ASSERT(triplet.fits(parent_size) == !members.empty());
      if (members.empty()) continue;
      for (int pe = 0; pe < parent_size; ++pe)
        RC_ASSERT(triplet.contains(pe) == members.contains(pe));
    }
  }));
}

TEST(Triplet, DoesNotWrapAround) {
  EXPECT_FALSE((Triplet{0, INT_MIN, 3}.fits(8)));
  EXPECT_FALSE((Triplet{0, 1 << 30, 5}.fits(8)));
  EXPECT_FALSE((Triplet{INT_MAX, INT_MAX, INT_MAX}.fits(INT_MAX)));
  EXPECT_TRUE((Triplet{7, INT_MIN, 1}.fits(8)));
}

TEST(TeamGrid, PutsEachPeInOneRowAndOneColumnAtItsCoordinates) {
  EXPECT_TRUE(rc::check([] {
    const TeamGrid grid{any_between(1, 30), any_between(1, 35)};
    for (int pe = 0; pe < grid.parent_size; ++pe) {
      const Triplet row = grid.row_of(pe);
      const Triplet column = grid.column_of(pe);
      RC_ASSERT(row.fits(grid.parent_size) && column.fits(grid.parent_size));
      RC_ASSERT(row.at(pe % grid.width) == pe && column.at(pe / grid.width) == pe);
      for (int other = 0; other < grid.parent_size; ++other) {
        RC_ASSERT(row.contains(other) == (other / grid.width == pe / grid.width));
        RC_ASSERT(column.contains(other) == (other % grid.width == pe % grid.width));
      }
    }
  }));
}

}  // namespace
}  // namespace isomer::shmem
