#include <unistd.h>

#include "mpi/windows/flavours.hpp"
#include "support/checked.hpp"

namespace window_tests {
namespace {

MPI_Group group_of_one(int rank) {
  MPI_Group world = MPI_GROUP_NULL;
  MPI_Group one = MPI_GROUP_NULL;
  MPI_Comm_group(MPI_COMM_WORLD, &world);
  MPI_Group_incl(world, 1, &rank, &one);
  MPI_Group_free(&world);
  return one;
}

TEST(Epochs, APutWaitsForItsTargetsPostAndEndsByItsWait) {
  MPI_Group origin = group_of_one(left());
  MPI_Group target = group_of_one(right());
  for_each_flavour(sizeof(int), [&](const TestWindow& window) {
    for (int round = 1; round <= 30; ++round) {
      if (round % rank_count() == own_rank()) usleep(100);
      EXPECT_EQ(*window.data<int>(), round - 1);
      MPI_Win_post(origin, 0, window.win);
      MPI_Win_start(target, 0, window.win);
      MPI_Put(&round, 1, MPI_INT, right(), window.at(right()), 1, MPI_INT, window.win);
      MPI_Win_complete(window.win);
      int is_over = round % 2;
      if (is_over != 0) MPI_Win_wait(window.win);
      while (is_over == 0) MPI_Win_test(window.win, &is_over);
      EXPECT_EQ(*window.data<int>(), round);
    }
  });
  MPI_Group_free(&origin);
  MPI_Group_free(&target);
}

/// Over a network, such runs teach each rank to keep its last word for the next call.
TEST(Epochs, TheLastOfARunEndsThoughOneRankNeverCallsAgain) {
  SKIP_UNDER_CHECKS("signals that no flush separates end the job");
  const int partner = rank_count() - 1 - own_rank();
  MPI_Group group = group_of_one(partner);
  const TestWindow signals(Flavour::allocated, sizeof(int));
  const TestWindow window(Flavour::created, sizeof(int));
  MPI_Win_lock_all(0, signals.win);
  for (int run = 1; run <= 6; ++run) {
    for (int round = 0; round < 100; ++round) {
      MPI_Win_post(group, 0, window.win);
      MPI_Win_start(group, 0, window.win);
      MPI_Put(&round, 1, MPI_INT, partner, 0, 1, MPI_INT, window.win);
      MPI_Win_complete(window.win);
      MPI_Win_wait(window.win);
      EXPECT_EQ(*window.data<int>(), round);
    }
    MPI_Put(&run, 1, MPI_INT, partner, 0, 1, MPI_INT, signals.win);
    while (*signals.data<volatile int>() < run) usleep(20);
  }
  MPI_Win_unlock_all(signals.win);
  MPI_Group_free(&group);
}

TEST(Epochs, ALongGetSeesThePutsBeforeAFenceAtWhichItsTargetSlept) {
  constexpr int count = 100'000;
  for_each_flavour(count * sizeof(int), [&](const TestWindow& window) {
    std::vector<int> seen(count);
    window.fence();
    for (int round = 1; round <= 3; ++round) {
      if (own_rank() == 0) {
        usleep(10'000);
        MPI_Put(&round, 1, MPI_INT, right(), window.at(right()), 1, MPI_INT, window.win);
      }
      window.fence();
      MPI_Get(seen.data(), count, MPI_INT, right(), window.at(right()), count, MPI_INT, window.win);
      window.fence();
      EXPECT_EQ(seen[0], own_rank() == 0 ? round : 0);
    }
  });
}

TEST(Epochs, AnExclusiveLockKeepsOutEveryOtherKind) {
  constexpr int rounds = 40;
  const int owner = rank_count() - 1;
  for_each_flavour(2 * sizeof(int), [&](const TestWindow& window) {
    const auto read = [&](std::size_t cell) {
      int value = 0;
      MPI_Get(&value, 1, MPI_INT, owner, window.at(owner, cell * sizeof(int)), 1, MPI_INT,
              window.win);
      MPI_Win_flush(owner, window.win);
      return value;
    };
    for (int round = 0; round < rounds; ++round) {
      MPI_Win_lock(MPI_LOCK_EXCLUSIVE, owner, 0, window.win);
      const int next = read(0) + 1;
      for (const std::size_t offset : {std::size_t{0}, sizeof(int)}) {
        MPI_Put(&next, 1, MPI_INT, owner, window.at(owner, offset), 1, MPI_INT, window.win);
        if (offset == 0) usleep(20);
      }
      MPI_Win_unlock(owner, window.win);

      round % 2 == 0 ? MPI_Win_lock_all(0, window.win)
                     : MPI_Win_lock(MPI_LOCK_SHARED, owner, 0, window.win);
      EXPECT_EQ(read(0), read(1));
      round % 2 == 0 ? MPI_Win_unlock_all(window.win) : MPI_Win_unlock(owner, window.win);
    }
    window.fence();
    EXPECT_EQ(window.data<int>()[1], own_rank() == owner ? rounds * rank_count() : 0);
  });
}

TEST(Epochs, ALockThatIsTakenAgainAndAgainComesBackFromARankThatComputes) {
  if (rank_count() == 1) GTEST_SKIP() << "needs two ranks";
  constexpr int streak = 20;
  const int owner = rank_count() - 1;
  for_each_flavour(sizeof(int), [&](const TestWindow& window) {
    for (int round = 0; own_rank() == 0 && round < streak; ++round) count_up(window, owner);
    MPI_Barrier(MPI_COMM_WORLD);
    if (own_rank() == 0) {
      while (*window.data<volatile int>() < rank_count() - 1) usleep(100);
    } else {
      for (int round = 0; round < streak; ++round) count_up(window, owner);
      count_up(window, 0);
    }
    window.fence();
    if (own_rank() == owner) {
      EXPECT_EQ(*window.data<int>(), streak * rank_count());
    }
  });
}

TEST(Epochs, PassiveOnesFinishWhileTheTargetComputes) {
  if (rank_count() == 1) GTEST_SKIP() << "needs two ranks";
  const int owner = rank_count() - 1;
  for_each_flavour(2 * sizeof(int), [&](const TestWindow& window) {
    if (own_rank() == owner) {
      while (window.data<volatile int>()[1] == 0) usleep(100);
      EXPECT_EQ(window.data<int>()[0], 1);
    } else if (own_rank() == 0) {
      const int one = 1;
      for (const std::size_t offset : {std::size_t{0}, sizeof(int)}) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, owner, 0, window.win);
        MPI_Accumulate(&one, 1, MPI_INT, owner, window.at(owner, offset), 1, MPI_INT, MPI_SUM,
                       window.win);
        MPI_Win_unlock(owner, window.win);
      }
    }
  });
}

}  // namespace
}  // namespace window_tests
