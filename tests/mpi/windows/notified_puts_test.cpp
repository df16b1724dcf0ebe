// Notified puts that are short enough to travel inside their notifications.
#include <array>
#include <cstdint>

#include "mpi/windows/flavours.hpp"
#include "support/checked.hpp"

namespace window_tests {
namespace {

int put_long(const TestWindow& window, int rank, std::size_t index, long value, int tag = 0) {
  return MPIX_Put_notify(&value, 1, MPI_LONG, rank, window.at(rank, index * sizeof value), 1,
                         MPI_LONG, window.win, tag);
}

TEST(NotifiedPuts, AreCheckedWhateverCameBefore) {
  SKIP_UNDER_CHECKS("puts to the same bytes end the job");
  for_each_flavour(2 * sizeof(long), [](const TestWindow& window) {
    const std::array<long, 2> wrong{-1, -1};
    const auto put_after_two = [&](const void* data, MPI_Aint at, int count, int target_count) {
      for (const int index : {0, 1}) EXPECT_EQ(put_long(window, right(), index, 7), MPI_SUCCESS);
      return MPIX_Put_notify(data, count, MPI_LONG, right(), at, target_count, MPI_LONG, window.win,
                             0);
    };
    const MPI_Aint start = window.at(right());
    window.fence();
    for (const MPI_Aint at : {start + 9, MPI_Aint{INT64_MAX}}) {
      EXPECT_EQ(put_after_two(wrong.data(), at, 1, 1), MPI_ERR_RMA_RANGE) << at;
    }
    EXPECT_EQ(put_after_two(wrong.data(), start - 1, 1, 1),
              start == 0 ? MPI_ERR_DISP : MPI_ERR_RMA_RANGE);
    EXPECT_EQ(put_after_two(wrong.data(), start + 8, 2, 2), MPI_ERR_RMA_RANGE);
    EXPECT_EQ(put_after_two(wrong.data(), start, 1, 0), MPI_ERR_TRUNCATE);
    EXPECT_EQ(put_after_two(nullptr, start, 1, 1), MPI_ERR_BUFFER);
    EXPECT_EQ(
        MPIX_Put_notify(wrong.data(), 1, MPI_LONG, right(), start, 1, MPI_CHAR, window.win, 0),
        MPI_ERR_TRUNCATE);
    EXPECT_EQ(put_long(window, right(), 0, -1, -1), MPI_ERR_TAG);
    EXPECT_EQ(MPIX_Put_notify(wrong.data(), 0, MPI_DATATYPE_NULL, own_rank(), 0, 0,
                              MPI_DATATYPE_NULL, window.win, 0),
              MPI_ERR_TYPE);
    window.fence();
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window.win);
    EXPECT_EQ(put_long(window, right(), 0, -1), MPI_ERR_RMA_SYNC);
    window.fence();
    EXPECT_EQ(window.data<long>()[0], 7);
    EXPECT_EQ(window.data<long>()[1], 7);
  });
}

TEST(NotifiedPuts, CountDisplacementsInTheTargetsUnit) {
  std::array<char, 14> memory{};
  const auto unit_of = [](int rank) { return 3 + rank % 2; };
  MPI_Win win = MPI_WIN_NULL;
  MPI_Win_create(memory.data(), memory.size(), unit_of(own_rank()), MPI_INFO_NULL, MPI_COMM_WORLD,
                 &win);
  MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
  MPI_Win_fence(0, win);
  for (int at = 0; at < 6; ++at) {
    EXPECT_EQ(MPIX_Put_notify("ab", 2, MPI_CHAR, right(), at, 2, MPI_CHAR, win, 0),
              at * unit_of(right()) <= 12 ? MPI_SUCCESS : MPI_ERR_RMA_RANGE);
  }
  MPI_Win_fence(0, win);
  for (int index = 0; index < 14; ++index) {
    EXPECT_EQ(memory.at(index), "ab\0"[index % unit_of(own_rank())]) << index;
  }
  MPI_Win_free(&win);
}

/// Puts to this rank itself lie in its inbox, unread, until the flush has waited for them.
TEST(NotifiedPuts, AreAllCompletedByAFlush) {
  constexpr long count = 200;
  const TestWindow window(Flavour::allocated, count * sizeof(long));
  MPI_Win_lock_all(0, window.win);
  for (long index = 0; index < count; ++index) put_long(window, own_rank(), index, index + 1);
  MPI_Win_flush(own_rank(), window.win);
  EXPECT_EQ(window.data<long>()[count - 1], count);
  MPI_Win_unlock_all(window.win);
}

/// A get is confirmed by its answer, and a put by the head of the inbox.
TEST(NotifiedPuts, MayFollowAGetThatIsOnItsWay) {
  SKIP_UNDER_CHECKS("puts to the same bytes end the job");
  const TestWindow window(Flavour::created, 2 * sizeof(long));
  window.data<long>()[1] = 5;
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Win_lock_all(0, window.win);
  for (long round = 1; round <= 20; ++round) {
    long got = 0;
    put_long(window, right(), 0, -1);
    MPI_Get(&got, 1, MPI_LONG, right(), sizeof got, 1, MPI_LONG, window.win);
    put_long(window, right(), 0, round);
    MPI_Win_flush(right(), window.win);
    EXPECT_EQ(got, 5);
  }
  MPI_Win_unlock_all(window.win);
  window.fence();
  EXPECT_EQ(window.data<long>()[0], 20);
}

TEST(NotifiedPuts, OfAllRanksAtOnceKeepTheirOrderThroughAFullInbox) {
  constexpr int count = 3000;
  const auto index_of = [](int source, int tag) { return source * count + tag; };
  const TestWindow window(Flavour::allocated, index_of(rank_count(), 0) * sizeof(long));
  MPI_Request request = MPI_REQUEST_NULL;
  MPIX_Notify_init(window.win, MPI_ANY_SOURCE, MPI_ANY_TAG, 1, &request);
  window.fence();
  for (int tag = 0; tag < count; ++tag) {
    put_long(window, 0, index_of(own_rank(), tag), index_of(own_rank(), tag) + 1, tag);
  }
  std::vector<int> next_tags(static_cast<std::size_t>(rank_count()));
  int wrong = 0;
  for (int taken = 0; own_rank() == 0 && taken < count * rank_count(); ++taken) {
    MPI_Status status{};
    MPI_Start(&request);
    MPI_Wait(&request, &status);
    const int index = index_of(status.MPI_SOURCE, next_tags.at(status.MPI_SOURCE)++);
    wrong += static_cast<int>(status.MPI_TAG != index % count ||
                              window.data<long>()[index] != index + 1);
  }
  EXPECT_EQ(wrong, 0);
  window.fence();
  MPI_Request_free(&request);
}

}  // namespace
}  // namespace window_tests
