// Collectives, and the making of communicators and windows. A size is that of one rank's block.
#include <mpi.h>
#include <stdlib.h>

#include "pattern.h"

enum { multiplications = 20000 };

static void barrier(long step) {
  (void)step;
  MPI_Barrier(MPI_COMM_WORLD);
}

static void bcast(long step) {
  const int root = (int)(step % bench_ranks);
  if (bench_rank == root) stamp(incoming, step);
  MPI_Bcast(incoming, words, MPI_DOUBLE, root, MPI_COMM_WORLD);
  check_stamp(incoming, step);
}

static void allreduce(long step) {
  stamp(outgoing, step + bench_rank);
  MPI_Allreduce(outgoing, incoming, words, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  check_stamp(incoming, sum_of_stamps(step));
}

static void iallreduce(long step) {
  MPI_Request request;
  stamp(outgoing, step + bench_rank);
  MPI_Iallreduce(outgoing, incoming, words, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  check_stamp(incoming, sum_of_stamps(step));
}

/// A solver's step. The ranks take turns to have twice the work, so that the others must wait.
static void compute_allreduce(long step) {
  volatile double product = 1;
  const int count = step % bench_ranks == bench_rank ? 2 * multiplications : multiplications;
  for (int k = 0; k < count; ++k) product = product * 1.000001;
  allreduce(step);
}

static void allgather(long step) {
  stamp(outgoing, step + bench_rank);
  MPI_Allgather(outgoing, words, MPI_DOUBLE, incoming, words, MPI_DOUBLE, MPI_COMM_WORLD);
  for (long rank = 0; rank < bench_ranks; ++rank) check_stamp(incoming + rank * words, step + rank);
}

static void stamp_for_each_rank(long step) {
  for (long rank = 0; rank < bench_ranks; ++rank) {
    stamp(outgoing + rank * words, step + bench_rank * bench_ranks + rank);
  }
}

static void check_from_each_rank(long step) {
  for (long rank = 0; rank < bench_ranks; ++rank) {
    check_stamp(incoming + rank * words, step + rank * bench_ranks + bench_rank);
  }
}

static void alltoall(long step) {
  stamp_for_each_rank(step);
  MPI_Alltoall(outgoing, words, MPI_DOUBLE, incoming, words, MPI_DOUBLE, MPI_COMM_WORLD);
  check_from_each_rank(step);
}

static int *counts, *offsets;

/// Between every other pair of ranks, a block ends at its last stamp.
static void make_counts(void) {
  counts = calloc(2 * (size_t)bench_ranks, sizeof *counts);
  bench_require(counts != NULL, "memory for the counts");
  offsets = counts + bench_ranks;
  for (int rank = 0; rank < bench_ranks; ++rank) {
    counts[rank] = (rank + bench_rank) % 2 == 0 ? words - (words - 1) % words_in_line : words;
    offsets[rank] = rank * words;
  }
}

static void free_counts(void) { free(counts); }

static void alltoallv(long step) {
  stamp_for_each_rank(step);
  MPI_Alltoallv(outgoing, counts, offsets, MPI_DOUBLE, incoming, counts, offsets, MPI_DOUBLE,
                MPI_COMM_WORLD);
  check_from_each_rank(step);
}

/// One reduction, so that what a library puts off until the first use counts too.
static void use_and_free(MPI_Comm communicator, int ranks) {
  int count = 1;
  MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_INT, MPI_SUM, communicator);
  bench_require(count == ranks, "every member of the new communicator");
  MPI_Comm_free(&communicator);
}

static void comm_dup(long step) {
  (void)step;
  MPI_Comm copy;
  MPI_Comm_dup(MPI_COMM_WORLD, &copy);
  use_and_free(copy, bench_ranks);
}

static void comm_split(long step) {
  (void)step;
  const int parity = bench_rank % 2;
  MPI_Comm half;
  MPI_Comm_split(MPI_COMM_WORLD, parity, -bench_rank, &half);
  use_and_free(half, (bench_ranks + 1 - parity) / 2);
}

static void put_and_free(MPI_Win window, const double* base, long step) {
  const double value = (double)step;
  MPI_Win_fence(MPI_MODE_NOPRECEDE, window);
  MPI_Put(&value, 1, MPI_DOUBLE, right, 0, 1, MPI_DOUBLE, window);
  MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
  bench_require(*base == value, "the word that was put");
  MPI_Win_free(&window);
}

static void win_allocate(long step) {
  MPI_Win window;
  double* base = NULL;
  MPI_Win_allocate(words * sizeof *base, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &window);
  put_and_free(window, base, step);
}

static void win_create(long step) {
  MPI_Win window;
  MPI_Win_create(incoming, words * sizeof *incoming, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  put_and_free(window, incoming, step);
}

const Pattern collective_patterns[] = {
    {"barrier", barrier, 1, NULL, NULL, NULL},
    {"bcast", bcast, 1, NULL, NULL, NULL},
    {"allreduce", allreduce, 1, NULL, NULL, NULL},
    {"iallreduce", iallreduce, 1, NULL, NULL, NULL},
    {"compute_allreduce", compute_allreduce, 1, NULL, NULL, NULL},
    {"allgather", allgather, 1, NULL, NULL, NULL},
    {"alltoall", alltoall, 1, NULL, NULL, NULL},
    {"alltoallv", alltoallv, 1, make_counts, NULL, free_counts},
    {"comm_dup", comm_dup, 1, NULL, NULL, NULL},
    {"comm_split", comm_split, 1, NULL, NULL, NULL},
    {"win_allocate", win_allocate, 1, NULL, NULL, NULL},
    {"win_create", win_create, 1, NULL, NULL, NULL},
    {0},
};
