// Whoever waits for a lock gets it, however eager the others are. Turns are counted, never timed.
#include <unistd.h>

#include "mpi/windows/flavours.hpp"

namespace window_tests {
namespace {

/// A lock that is fair needs a few dozen.
constexpr int most_turns = 3000;

void signal_to(int rank) { MPI_Send(nullptr, 0, MPI_INT, rank, 0, MPI_COMM_WORLD); }
void wait_for(int rank) {
  MPI_Recv(nullptr, 0, MPI_INT, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/// The last rank sets rank 0's first int under an exclusive lock, once rank 0 has signalled.
void write_when_signalled(const TestWindow& window) {
  const int one = 1;
  wait_for(0);
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window.win);
  MPI_Put(&one, 1, MPI_INT, 0, 0, 1, MPI_INT, window.win);
  MPI_Win_unlock(0, window.win);
}

TEST(LockFairness, AnOwnerThatLocksAgainAndAgainLetsOthersIn) {
  if (rank_count() == 1) GTEST_SKIP() << "it takes two ranks";
  for (int round = 0; round < 5; ++round) {
    const TestWindow window(Flavour::allocated, sizeof(int));
    if (own_rank() == rank_count() - 1) write_when_signalled(window);
    for (int turn = 0, is_written = 0; own_rank() == 0 && is_written == 0; ++turn) {
      MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window.win);
      if (turn == 0) signal_to(rank_count() - 1);
      usleep(200);
      is_written = *window.data<int>();
      MPI_Win_unlock(0, window.win);
      if (turn < most_turns) continue;
      ADD_FAILURE() << "the other rank is still waiting";
      break;
    }
  }
}

/// Ranks 0 and 1 read in turns, and each stays for a while to let the other come in first.
void read_hand_over_hand(const TestWindow& window, bool locks_all) {
  const int partner = 1 - own_rank();
  const auto lock = [&] {
    locks_all ? MPI_Win_lock_all(0, window.win) : MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window.win);
  };
  int is_over = 0;
  if (own_rank() == 1) wait_for(partner);
  for (int turn = 0; is_over == 0; ++turn) {
    lock();
    MPI_Get(&is_over, 1, MPI_INT, 0, 0, 1, MPI_INT, window.win);
    MPI_Win_flush(0, window.win);
    usleep(200);
    if (turn == 0 && own_rank() == 0) signal_to(partner);
    if (turn == 0 && own_rank() == 0) signal_to(2);
    if (turn == most_turns)
      ADD_FAILURE() << "the writer is still waiting, with lock_all " << locks_all;
    is_over |= turn == most_turns ? 1 : 0;
    if (turn != 0 || own_rank() == 1) MPI_Send(&is_over, 1, MPI_INT, partner, 1, MPI_COMM_WORLD);
    MPI_Request request = MPI_REQUEST_NULL;
    int partner_is_over = 0;
    if (is_over == 0) MPI_Irecv(&partner_is_over, 1, MPI_INT, partner, 1, MPI_COMM_WORLD, &request);
    int is_in = 0;
    for (const double end = MPI_Wtime() + 0.01; is_in == 0 && MPI_Wtime() < end;)
      MPI_Test(&request, &is_in, MPI_STATUS_IGNORE);
    locks_all ? MPI_Win_unlock_all(window.win) : MPI_Win_unlock(0, window.win);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    is_over |= partner_is_over;
  }
}

TEST(LockFairness, ReadersThatOverlapLetAWriterIn) {
  if (rank_count() != 3) GTEST_SKIP() << "it takes three ranks";
  for (const bool locks_all : {false, true}) {
    const TestWindow window(Flavour::allocated, sizeof(int));
    own_rank() == 2 ? write_when_signalled(window) : read_hand_over_hand(window, locks_all);
  }
}

TEST(LockFairness, AWaitingWriterDoesNotKeepOutAReaderThatTheHolderWaitsFor) {
  if (rank_count() != 3) GTEST_SKIP() << "it takes three ranks";
  const TestWindow window(Flavour::allocated, sizeof(int));
  if (own_rank() == 2) return write_when_signalled(window);
  if (own_rank() == 1) wait_for(0);
  MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window.win);
  if (own_rank() == 0) {
    signal_to(2);
    usleep(30'000);
    signal_to(1);
    wait_for(1);
    EXPECT_EQ(*window.data<int>(), 0);
  } else {
    signal_to(0);
  }
  MPI_Win_unlock(0, window.win);
}

}  // namespace
}  // namespace window_tests
