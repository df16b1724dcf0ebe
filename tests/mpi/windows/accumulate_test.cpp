#include <array>

#include "mpi/windows/flavours.hpp"

namespace window_tests {
namespace {

TEST(Accumulates, OfEveryKindAreAtomicAgainstEachOther) {
  constexpr int count = 64;
  constexpr int rounds = 60;
  for (const std::size_t offset : {0, 3}) {
    for_each_flavour_and_hint(offset + 2 * count * sizeof(double), [&](const TestWindow& window) {
      const std::vector ones(2 * count, 1.0);
      MPI_Datatype spread = every_nth(count, 2, MPI_DOUBLE);
      const MPI_Aint start = window.at(0, offset);
      double last = -1;
      MPI_Win_lock_all(0, window.win);
      for (int round = 0; round < rounds; ++round) {
        double seen = 0;
        MPI_Accumulate(ones.data(), 2 * count, MPI_DOUBLE, 0, start, 2 * count, MPI_DOUBLE, MPI_SUM,
                       window.win);
        MPI_Accumulate(ones.data(), count, MPI_DOUBLE, 0, start, 1, spread, MPI_SUM, window.win);
        MPI_Fetch_and_op(ones.data(), &seen, MPI_DOUBLE, 0, start, MPI_SUM, window.win);
        MPI_Win_flush_local(0, window.win);
        EXPECT_GE(seen, last + 3);
        last = seen;
      }
      MPI_Win_flush(0, window.win);
      MPI_Barrier(MPI_COMM_WORLD);
      std::array<double, 3> totals{};
      MPI_Get_accumulate(nullptr, 0, MPI_DATATYPE_NULL, totals.data(), 3, MPI_DOUBLE, 0, start, 3,
                         MPI_DOUBLE, MPI_NO_OP, window.win);
      MPI_Win_unlock_all(window.win);
      const double each = rounds * rank_count();
      EXPECT_EQ(totals, (std::array{3 * each, each, 2 * each}));
      MPI_Type_free(&spread);
    });
  }
}

TEST(Accumulates, CompareAndSwapHasOneWinner) {
  for_each_flavour_and_hint(sizeof(int), [](const TestWindow& window) {
    const int vacant = 0;
    const int claim = own_rank() + 1;
    int before = -1;
    window.fence();
    MPI_Compare_and_swap(&claim, &vacant, &before, MPI_INT, 0, window.at(0), window.win);
    window.fence();
    int winner = before == vacant ? claim : 0;
    MPI_Allreduce(MPI_IN_PLACE, &winner, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    EXPECT_TRUE(before == vacant ? winner == claim : winner == before);
    EXPECT_EQ(*window.data<int>(), own_rank() == 0 ? winner : 0);
  });
}

TEST(Accumulates, LeaveThePaddingOfPairsAlone) {
  struct Pair {
    short value;
    short padding;
    int index;
  };
  constexpr int count = 4000;  // more than one message holds
  for_each_flavour(count * sizeof(Pair), [](const TestWindow& window) {
    std::vector<Pair> offers(count);
    std::vector<Pair> before(count);
    auto* const memory = window.data<Pair>();
    for (int index = 0; index < count; ++index) {
      memory[index] = {5, 77, 1};
      offers[index] = {static_cast<short>(index % 10), 0, 100 + index};
    }
    window.fence();
    MPI_Get_accumulate(offers.data(), count, MPI_SHORT_INT, before.data(), count, MPI_SHORT_INT,
                       right(), window.at(right()), count, MPI_SHORT_INT, MPI_MAXLOC, window.win);
    window.fence();
    int wrong = 0;
    for (int index = 0; index < count; ++index) {
      wrong += memory[index].index != (index % 10 > 5 ? 100 + index : 1);
      wrong +=
          memory[index].padding != 77 || before[index].value != 5 || before[index].padding != 0;
    }
    EXPECT_EQ(wrong, 0);
  });
}

TEST(Accumulates, FetchAllOfTheTargetThoughTheyUpdateOnlyItsStart) {
  using Three = std::array<int, 3>;
  for_each_flavour_and_hint(sizeof(Three), [](const TestWindow& window) {
    *window.data<Three>() = {1, 2, 3};
    window.fence();
    const int ten = 10;
    for (const int count : {0, 1}) {
      Three old{};
      EXPECT_EQ(MPI_Get_accumulate(&ten, count, MPI_INT, &old, 3, MPI_INT, right(),
                                   window.at(right()), 3, MPI_INT, MPI_SUM, window.win),
                MPI_SUCCESS);
      window.fence();
      EXPECT_EQ(old, (Three{1, 2, 3}));
    }
    EXPECT_EQ(*window.data<Three>(), (Three{11, 2, 3}));
  });
}

}  // namespace
}  // namespace window_tests
