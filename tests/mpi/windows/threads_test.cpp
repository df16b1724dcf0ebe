#include <algorithm>
#include <thread>

#include "mpi/windows/flavours.hpp"
#include "progress/engine.hpp"
#include "support/checked.hpp"

namespace window_tests {
namespace {

constexpr int thread_count = 3;

template <class Body>
void on_threads(int count, Body body) {
  std::vector<std::jthread> threads;
  threads.reserve(static_cast<std::size_t>(count));
  for (int thread = 0; thread < count; ++thread) threads.emplace_back(body, thread);
}

TEST(WindowThreads, ShareOneEpoch) {
  constexpr long rounds = 50;
  for_each_flavour(sizeof(long), [](const TestWindow& window) {
    MPI_Win_lock_all(0, window.win);
    on_threads(thread_count, [&](int /*thread*/) {
      const long one = 1;
      for (long round = 0, last = -1, seen = 0; round < rounds; ++round, last = seen) {
        MPI_Fetch_and_op(&one, &seen, MPI_LONG, right(), window.at(right()), MPI_SUM, window.win);
        MPI_Win_flush(right(), window.win);
        EXPECT_GT(seen, last);
      }
    });
    MPI_Win_unlock_all(window.win);
    window.fence();
    EXPECT_EQ(*window.data<long>(), rounds * thread_count);
  });
}

/// Rank 0's first thread holds the progress lock meanwhile, so this hangs if another needs it.
TEST(WindowThreads, PutGetAndFlushWithoutTheProgressLock) {
  SKIP_UNDER_CHECKS("all goes by the main endpoint");
  constexpr long rounds = 100;
  const TestWindow window(Flavour::created, (thread_count + 1) * sizeof(long));
  const auto put_and_get = [&](int thread, long value) {
    const MPI_Aint at = window.at(1, thread * sizeof value);
    long seen = 0;
    MPI_Put(&value, 1, MPI_LONG, 1, at, 1, MPI_LONG, window.win);
    MPI_Win_flush(1, window.win);
    MPI_Get(&seen, 1, MPI_LONG, 1, at, 1, MPI_LONG, window.win);
    MPI_Win_flush(1, window.win);
    EXPECT_EQ(seen, value);
  };
  if (own_rank() == 0) {
    MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, window.win);
    put_and_get(thread_count, rounds);
    {
      const isomer::ProgressGuard guard;
      on_threads(thread_count, [&](int thread) {
        for (long round = 1; round <= rounds; ++round) put_and_get(thread, round);
      });
    }
    MPI_Win_unlock(1, window.win);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  window.fence();
  EXPECT_EQ(window.data<long>()[0], own_rank() == 1 ? rounds : 0);
}

/// No thread flushes, so the calls that end an epoch must complete what all have begun.
TEST(WindowThreads, HaveTheirPutsCompletedByAnotherThreadsFenceOrUnlock) {
  for_each_flavour(thread_count * sizeof(long), [](const TestWindow& window) {
    for (long round = 1; round <= 40; ++round) {
      const bool locks = round % 2 == 0;
      locks ? void(MPI_Win_lock(MPI_LOCK_EXCLUSIVE, right(), 0, window.win)) : window.fence();
      on_threads(thread_count, [&](int thread) {
        MPI_Put(&round, 1, MPI_LONG, right(), window.at(right(), thread * sizeof round), 1,
                MPI_LONG, window.win);
      });
      locks ? MPI_Win_unlock(right(), window.win) : MPI_Win_fence(MPI_MODE_NOSUCCEED, window.win);
      MPI_Barrier(MPI_COMM_WORLD);
      EXPECT_EQ(std::count(window.data<long>(), window.data<long>() + thread_count, round),
                thread_count);
      MPI_Barrier(MPI_COMM_WORLD);
    }
  });
}

TEST(WindowThreads, LockDifferentRanksSideBySide) {
  constexpr int rounds = 30;
  for_each_flavour(sizeof(int), [](const TestWindow& window) {
    on_threads(rank_count(), [&](int target) {
      for (int round = 0; round < rounds; ++round) count_up(window, target);
    });
    window.fence();
    EXPECT_EQ(*window.data<int>(), rounds * rank_count());
  });
}

TEST(WindowThreads, FenceDifferentWindowsSideBySide) {
  const std::array<TestWindow, 2> windows{{{Flavour::allocated, 4}, {Flavour::created, 4}}};
  on_threads(2, [&](int thread) {
    const TestWindow& window = windows.at(static_cast<std::size_t>(thread));
    for (int round = 1; round <= 30; ++round) {
      window.fence();
      MPI_Put(&round, 1, MPI_INT, right(), 0, 1, MPI_INT, window.win);
      window.fence();
      EXPECT_EQ(*window.data<int>(), round);
    }
  });
}

}  // namespace
}  // namespace window_tests
