// The calls whose counts are MPI_Count, and whose units are MPI_Aint.
#include "mpi/windows/flavours.hpp"

namespace window_tests {
namespace {

using Couple = std::array<int, 2>;

TEST(LargeWindowCalls, Transfer) {
  for_each_flavour(sizeof(Couple), [](const TestWindow& window) {
    const int to = right();
    const MPI_Aint at = window.at(to);
    MPI_Win win = window.win;
    const Couple own{own_rank() + 1, 10};
    const auto times = [&](int factor) { return Couple{own[0] * factor, own[1] * factor}; };
    Couple got{};
    MPI_Win_lock_all(0, win);
    MPI_Put_c(own.data(), 2, MPI_INT, to, at, 2, MPI_INT, win);
    MPI_Win_flush(to, win);
    MPI_Accumulate_c(own.data(), 2, MPI_INT, to, at, 2, MPI_INT, MPI_SUM, win);
    MPI_Get_accumulate_c(own.data(), 2, MPI_INT, got.data(), 2, MPI_INT, to, at, 2, MPI_INT,
                         MPI_SUM, win);
    MPI_Win_flush(to, win);
    EXPECT_EQ(got, times(2));
    MPI_Get_c(got.data(), 2, MPI_INT, to, at, 2, MPI_INT, win);
    MPI_Win_flush_local_all(win);
    EXPECT_EQ(got, times(3));

    MPI_Request request = MPI_REQUEST_NULL;
    const auto complete = [&] {
      EXPECT_NE(request, MPI_REQUEST_NULL);
      MPI_Wait(&request, MPI_STATUS_IGNORE);
      MPI_Win_flush(to, win);
    };
    MPI_Rput(own.data(), 1, MPI_INT, to, at, 1, MPI_INT, win, &request);
    complete();
    MPI_Rput_c(&own[1], 1, MPI_INT, to, window.at(to, sizeof(int)), 1, MPI_INT, win, &request);
    complete();
    MPI_Raccumulate_c(own.data(), 2, MPI_INT, to, at, 2, MPI_INT, MPI_SUM, win, &request);
    complete();
    MPI_Rget_accumulate_c(own.data(), 2, MPI_INT, got.data(), 2, MPI_INT, to, at, 2, MPI_INT,
                          MPI_SUM, win, &request);
    complete();
    EXPECT_EQ(got, times(2));
    MPI_Rget_c(got.data(), 2, MPI_INT, to, at, 2, MPI_INT, win, &request);
    complete();
    EXPECT_EQ(got, times(3));

    MPI_Barrier(MPI_COMM_WORLD);
    EXPECT_EQ(MPI_Win_sync(win), MPI_SUCCESS);
    EXPECT_EQ(*window.data<Couple>(), (Couple{3 * (left() + 1), 30}));
    MPI_Win_unlock_all(win);
  });
}

TEST(LargeWindowCalls, CreateAndAllocate) {
  const auto expect_unit_of_an_int = [](MPI_Win win, int* memory) {
    const int own = own_rank();
    memory[1] = -1;
    MPI_Win_fence(0, win);
    MPI_Put(&own, 1, MPI_INT, right(), 1, 1, MPI_INT, win);
    MPI_Win_fence(0, win);
    EXPECT_EQ(memory[1], left());
    MPI_Win_free(&win);
  };
  MPI_Win win = MPI_WIN_NULL;
  Couple couple{};
  MPI_Win_create_c(couple.data(), sizeof couple, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  expect_unit_of_an_int(win, couple.data());
  int* memory = nullptr;
  MPI_Win_allocate_c(sizeof couple, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &win);
  expect_unit_of_an_int(win, memory);
}

TEST(LargeWindowCalls, KeepAUnitThatNoIntHolds) {
  constexpr MPI_Aint unit = (MPI_Aint{1} << 32) + 4;
  MPI_Win win = MPI_WIN_NULL;
  void* memory = nullptr;
  MPI_Win_allocate_shared_c(24, unit, MPI_INFO_NULL, MPI_COMM_SELF, &memory, &win);
  MPI_Aint bytes = -1;
  MPI_Aint found_unit = -1;
  void* found_memory = nullptr;
  MPI_Win_shared_query_c(win, 0, &bytes, &found_unit, &found_memory);
  EXPECT_EQ(bytes, 24);
  EXPECT_EQ(found_unit, unit);
  EXPECT_EQ(found_memory, memory);
  MPI_Win_free(&win);
}

}  // namespace
}  // namespace window_tests
