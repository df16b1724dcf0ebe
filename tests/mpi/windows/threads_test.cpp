#include <thread>

#include "mpi/windows/flavours.hpp"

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
