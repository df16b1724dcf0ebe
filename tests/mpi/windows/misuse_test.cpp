#include <algorithm>
#include <array>

#include "mpi/windows/flavours.hpp"
#include "support/checked.hpp"

namespace window_tests {
namespace {

int put_long(MPI_Win win, int rank, MPI_Aint at) {
  static const long all_ones = -1;
  return MPI_Put(&all_ones, 1, MPI_LONG, rank, at, 1, MPI_LONG, win);
}

void expect_untouched(const TestWindow& window, int size) {
  window.fence();
  EXPECT_EQ(std::count(window.data(), window.data() + size, 0), size);
}

TEST(WindowMisuse, AnAccessOutsideTheWindowWritesNothing) {
  for_each_flavour(64, [](const TestWindow& window) {
    const std::array<long, 2> values{1, 2};
    MPI_Datatype wide = every_nth(2, 8, MPI_LONG);
    MPI_Datatype backwards = every_nth(2, -1, MPI_LONG);
    window.fence();
    EXPECT_EQ(put_long(window.win, right(), window.at(right(), 57)), MPI_ERR_RMA_RANGE);
    EXPECT_EQ(put_long(window.win, right(), INT64_MAX), MPI_ERR_RMA_RANGE);
    EXPECT_EQ(put_long(window.win, rank_count(), 0), MPI_ERR_RANK);
    for (MPI_Datatype type : {wide, backwards}) {
      EXPECT_EQ(MPI_Accumulate(values.data(), 2, MPI_LONG, right(), window.at(right()), 1, type,
                               MPI_SUM, window.win),
                MPI_ERR_RMA_RANGE);
      MPI_Type_free(&type);
    }
    EXPECT_EQ(
        MPI_Put(values.data(), 2, MPI_LONG, right(), window.at(right()), 1, MPI_LONG, window.win),
        MPI_ERR_TRUNCATE);
    EXPECT_EQ(MPI_Accumulate(values.data(), 1, MPI_DOUBLE, right(), window.at(right()), 1,
                             MPI_DOUBLE, MPI_BXOR, window.win),
              MPI_ERR_OP);
    expect_untouched(window, 64);
  });
}

TEST(WindowMisuse, AnAccessOutsideAnEpochWritesNothing) {
  for_each_flavour(8, [](const TestWindow& window) {
    const auto put = [&] { return put_long(window.win, right(), window.at(right())); };
    EXPECT_EQ(put(), MPI_ERR_RMA_SYNC);
    window.fence();
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window.win);
    EXPECT_EQ(put(), MPI_ERR_RMA_SYNC);
    MPI_Win_lock(MPI_LOCK_SHARED, own_rank(), 0, window.win);
    if (right() != own_rank()) {
      EXPECT_EQ(put(), MPI_ERR_RMA_SYNC);
    }
    MPI_Win_unlock(own_rank(), window.win);
    MPI_Win_lock_all(0, window.win);
    MPI_Win_unlock_all(window.win);
    EXPECT_EQ(put(), MPI_ERR_RMA_SYNC);
    expect_untouched(window, 8);
  });
}

TEST(WindowMisuse, CallsOutOfTurnChangeNothing) {
  const TestWindow window(Flavour::allocated, 8);
  MPI_Win win = window.win;
  for (const int code : {MPI_Win_unlock(0, win), MPI_Win_unlock_all(win), MPI_Win_complete(win),
                         MPI_Win_wait(win), MPI_Win_flush(0, win)}) {
    EXPECT_EQ(code, MPI_ERR_RMA_SYNC);
  }
  EXPECT_EQ(MPI_Win_lock(0, 0, 0, win), MPI_ERR_LOCKTYPE);
  EXPECT_EQ(MPI_Win_lock_all(MPI_MODE_NOPUT, win), MPI_ERR_ASSERT);
  EXPECT_EQ(MPI_Win_attach(win, &win, 1), MPI_ERR_RMA_FLAVOR);
  MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, win);
  for (const int code : {MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, win), MPI_Win_lock_all(0, win),
                         MPI_Win_fence(0, win), MPI_Win_free(&win)}) {
    EXPECT_EQ(code, MPI_ERR_RMA_SYNC);
  }
  EXPECT_EQ(MPI_Win_unlock(0, win), MPI_SUCCESS);
}

TEST(WindowMisuse, AnAccessToDetachedMemoryWritesNothing) {
  for (const Flavour flavour : {Flavour::dynamic, Flavour::dynamic_on_library_memory}) {
    const TestWindow window(flavour, 16);
    EXPECT_EQ(MPI_Win_attach(window.win, window.data() + 8, 16), MPI_ERR_RMA_ATTACH);
    long got = 0;
    window.fence();
    MPI_Get(&got, 1, MPI_LONG, right(), window.at(right()), 1, MPI_LONG, window.win);
    window.fence();
    MPI_Win_detach(window.win, window.data());
    EXPECT_EQ(MPI_Win_detach(window.win, window.data()), MPI_ERR_RMA_ATTACH);
    MPI_Barrier(MPI_COMM_WORLD);

    // A target on another node refuses it, and the origin learns of that when it completes.
    MPI_Win_lock(MPI_LOCK_SHARED, right(), 0, window.win);
    const int at_once = put_long(window.win, right(), window.at(right()));
    const int later = MPI_Win_unlock(right(), window.win);
    EXPECT_EQ(at_once + later, MPI_ERR_RMA_RANGE);
    expect_untouched(window, 16);
  }
}

TEST(WindowMisuse, ARefusalThatComesAtTheEndStillFreesTheWindow) {
  static long cell = 0;
  MPI_Win win = MPI_WIN_NULL;
  MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
  MPI_Win_attach(win, &cell, sizeof cell);
  auto at = reinterpret_cast<MPI_Aint>(&cell);
  MPI_Sendrecv_replace(&at, 1, MPI_AINT, left(), 0, right(), 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Win_fence(0, win);
  put_long(win, right(), at);
  MPI_Win_fence(0, win);
  MPI_Win_detach(win, &cell);
  MPI_Barrier(MPI_COMM_WORLD);

  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  const int at_once = put_long(win, right(), at);
  EXPECT_EQ(at_once + MPI_Win_free(&win), MPI_ERR_RMA_RANGE);
  EXPECT_EQ(win, MPI_WIN_NULL);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_ARE_FATAL);
}

TEST(WindowMisuse, RequestsWorkBetweenFences) {
  SKIP_UNDER_CHECKS("that ends the job");
  for_each_flavour(1, [](const TestWindow& window) {
    MPI_Request request = MPI_REQUEST_NULL;
    char got = 0;
    const auto get = [&] {
      return MPI_Rget(&got, 1, MPI_CHAR, right(), window.at(right()), 1, MPI_CHAR, window.win,
                      &request);
    };
    EXPECT_EQ(get(), MPI_ERR_RMA_SYNC);
    window.fence();
    EXPECT_EQ(
        MPI_Rput("x", 1, MPI_CHAR, right(), window.at(right()), 1, MPI_CHAR, window.win, &request),
        MPI_SUCCESS);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    window.fence();
    EXPECT_EQ(get(), MPI_SUCCESS);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EXPECT_EQ(got, 'x');
    window.fence();
  });
}

TEST(WindowMisuse, BytesAccumulateAsUnsignedNumbers) {
  SKIP_UNDER_CHECKS("that ends the job");
  for_each_flavour(1, [](const TestWindow& window) {
    const auto apply = [&](unsigned char value, MPI_Op op) {
      const int code = MPI_Accumulate(&value, 1, MPI_BYTE, right(), window.at(right()), 1, MPI_BYTE,
                                      op, window.win);
      window.fence();
      return code;
    };
    window.fence();
    EXPECT_EQ(apply(200, MPI_MAX), MPI_SUCCESS);
    EXPECT_EQ(apply(60, MPI_SUM), MPI_SUCCESS);
    EXPECT_EQ(apply(1, MPI_MAXLOC), MPI_ERR_OP);
    EXPECT_EQ(*window.data(), 4);
    const char term = 0;
    char before = 0;
    EXPECT_EQ(MPI_Get_accumulate(&term, 0, MPI_BYTE, &before, 0, MPI_BYTE, right(),
                                 window.at(right()), 0, MPI_BYTE, MPI_SUM, window.win),
              MPI_SUCCESS);
    window.fence();
  });
}

TEST(WindowMisuse, HarmlessLocksAndFlushesGoAhead) {
  SKIP_UNDER_CHECKS("they end the job");
  MPI_Info info = MPI_INFO_NULL;
  MPI_Info_create(&info);
  MPI_Info_set(info, "no_locks", "true");
  const TestWindow window(Flavour::allocated, 8, info);
  MPI_Info_free(&info);
  EXPECT_EQ(MPI_Win_lock(MPI_LOCK_SHARED, own_rank(), 0, window.win), MPI_SUCCESS);
  EXPECT_EQ(MPI_Win_flush(right(), window.win), MPI_SUCCESS);
  EXPECT_EQ(MPI_Win_unlock(own_rank(), window.win), MPI_SUCCESS);
  EXPECT_EQ(MPI_Win_lock_all(0, window.win), MPI_SUCCESS);
  EXPECT_EQ(MPI_Win_unlock_all(window.win), MPI_SUCCESS);
}

}  // namespace
}  // namespace window_tests
