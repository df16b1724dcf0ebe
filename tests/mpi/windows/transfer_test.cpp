#include <algorithm>
#include <numeric>

#include "mpi/windows/flavours.hpp"
#include "support/checked.hpp"

namespace window_tests {
namespace {

std::vector<int> counting_from(int first, int count) {
  std::vector<int> numbers(static_cast<std::size_t>(count));
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

TEST(WindowTransfers, MoveAnySizeAtAnyAlignment) {
  for_each_flavour(300'000, [](const TestWindow& window) {
    for (const int count : {0, 1, 2, 9000, 70'000}) {
      const auto sent = counting_from(own_rank(), count);
      std::vector<int> back(sent.size());
      window.fence();
      MPI_Put(sent.data(), count, MPI_INT, right(), window.at(right(), 3), count, MPI_INT,
              window.win);
      window.fence();
      EXPECT_EQ(
          std::memcmp(window.data() + 3, counting_from(left(), count + 1).data(), 4 * sent.size()),
          0);
      EXPECT_EQ(window.data()[3 + 4 * count], 0);
      MPI_Get(back.data(), count, MPI_INT, right(), window.at(right(), 3), count, MPI_INT,
              window.win);
      window.fence();
      EXPECT_TRUE(back == sent) << count;
    }
  });
}

TEST(WindowTransfers, TakeDerivedTypesOnBothSides) {
  constexpr int count = 5000;
  // The target's blocks are uneven, so they take many runs, and they go backwards.
  std::vector<int> places(count);
  for (int index = 0; index < count; ++index) places[index] = -3 * index - index * index % 3;
  const std::size_t top = sizeof(int) * 3 * count;
  for_each_flavour(top + sizeof(int), [&](const TestWindow& window) {
    MPI_Datatype origin = every_nth(count, 2, MPI_INT);
    MPI_Datatype target = MPI_DATATYPE_NULL;
    MPI_Type_create_indexed_block(count, 1, places.data(), MPI_INT, &target);
    MPI_Type_commit(&target);
    const auto sent = counting_from(1 + own_rank(), 2 * count);
    std::vector<int> back(sent.size());
    window.fence();
    MPI_Put(sent.data(), 1, origin, right(), window.at(right(), top), 1, target, window.win);
    window.fence();
    MPI_Get(back.data(), 1, origin, right(), window.at(right(), top), 1, target, window.win);
    MPI_Type_free(&origin);
    MPI_Type_free(&target);
    window.fence();

    const int* const memory = window.data<int>();
    int wrong = 0;
    for (int index = 0; index < count; ++index) {
      wrong += memory[3 * count + places[index]] != 1 + left() + 2 * index;
      wrong += back[2 * index] != sent[2 * index] || back[2 * index + 1] != 0;
    }
    EXPECT_EQ(wrong, 0);
    EXPECT_EQ(std::count(memory, memory + 3 * count + 1, 0), 2 * count + 1);
  });
}

TEST(WindowTransfers, RequestsCompleteWithoutAFlush) {
  for_each_flavour(2 * sizeof(long), [](const TestWindow& window) {
    window.data<long>()[0] = 10 + own_rank();
    MPI_Barrier(MPI_COMM_WORLD);
    const long five = 5;
    long got = 0;
    long before = -1;
    std::array<MPI_Request, 3> requests{};
    const MPI_Aint second = window.at(right(), sizeof(long));
    MPI_Win_lock_all(0, window.win);
    MPI_Rget(&got, 1, MPI_LONG, right(), window.at(right()), 1, MPI_LONG, window.win, &requests[0]);
    MPI_Raccumulate(&five, 1, MPI_LONG, right(), second, 1, MPI_LONG, MPI_SUM, window.win,
                    &requests[1]);
    MPI_Rget_accumulate(&five, 1, MPI_LONG, &before, 1, MPI_LONG, right(), second, 1, MPI_LONG,
                        MPI_SUM, window.win, &requests[2]);
    MPI_Waitall(3, requests.data(), MPI_STATUSES_IGNORE);
    EXPECT_EQ(got, 10 + right());
    EXPECT_EQ(before, 5);
    MPI_Win_unlock_all(window.win);
  });
}

TEST(WindowTransfers, OneDatatypeMayReachSeveralAttachments) {
  std::array<int, 3> cells{};
  MPI_Win win = MPI_WIN_NULL;
  MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_attach(win, &cells[0], sizeof(int));
  MPI_Win_attach(win, &cells[2], sizeof(int));
  auto start = reinterpret_cast<MPI_Aint>(cells.data());
  MPI_Sendrecv_replace(&start, 1, MPI_AINT, left(), 0, right(), 0, MPI_COMM_WORLD,
                       MPI_STATUS_IGNORE);
  MPI_Datatype ends = every_nth(2, 2, MPI_INT);
  const std::array sent{7, 9};
  MPI_Win_fence(0, win);
  MPI_Put(sent.data(), 2, MPI_INT, right(), start, 1, ends, win);
  MPI_Win_fence(0, win);
  EXPECT_EQ(cells, (std::array{7, 0, 9}));
  MPI_Type_free(&ends);
  MPI_Win_free(&win);
}

TEST(WindowTransfers, ARequestToNobodyNeedsNoRealLock) {
  const TestWindow window(Flavour::allocated, 8);
  int value = 3;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, MPI_PROC_NULL, 0, window.win);
  EXPECT_EQ(MPI_Rget(&value, 1, MPI_INT, MPI_PROC_NULL, 0, 1, MPI_INT, window.win, &request),
            MPI_SUCCESS);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Win_unlock(MPI_PROC_NULL, window.win);
  EXPECT_EQ(value, 3);
}

TEST(WindowTransfers, CrossAdjoiningAttachmentsAndKeepTheOrderOfAccumulates) {
  SKIP_UNDER_STRICT("its origin buffers end too early");
  const TestWindow window(Flavour::dynamic_on_library_memory, 3 * sizeof(int));
  int* const cells = window.data<int>();
  MPI_Win_detach(window.win, cells);
  MPI_Win_attach(window.win, cells, sizeof(int));
  MPI_Win_attach(window.win, cells + 1, sizeof(int));
  const auto replace = [&](int count, int value) {
    const std::array values{value, value, value};
    return MPI_Accumulate(values.data(), count, MPI_INT, right(), window.at(right()), count,
                          MPI_INT, MPI_REPLACE, window.win);
  };
  window.fence();
  EXPECT_EQ(replace(2, 7), MPI_SUCCESS);
  EXPECT_EQ(replace(1, 8), MPI_SUCCESS);
  EXPECT_EQ(replace(3, 9), MPI_ERR_RMA_RANGE);
  window.fence();
  EXPECT_EQ(std::vector(cells, cells + 3), (std::vector{8, 7, 0}));
}

TEST(WindowTransfers, AGapMayBeDetachedBetweenTwoAccesses) {
  const TestWindow window(Flavour::dynamic, 3 * sizeof(int));
  int* const cells = window.data<int>();
  MPI_Datatype ends = every_nth(2, 2, MPI_INT);
  const auto put_ends = [&](int value) {
    const std::array sent{value, value};
    window.fence();
    MPI_Put(sent.data(), 2, MPI_INT, right(), window.at(right()), 1, ends, window.win);
    window.fence();
    EXPECT_EQ(std::vector(cells, cells + 3), (std::vector{value, 0, value}));
  };
  put_ends(1);
  MPI_Win_detach(window.win, cells);
  MPI_Win_attach(window.win, cells, sizeof(int));
  MPI_Win_attach(window.win, cells + 2, sizeof(int));
  put_ends(2);
  MPI_Type_free(&ends);
}

}  // namespace
}  // namespace window_tests
