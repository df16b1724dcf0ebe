/* Communicates in many ways, through the face that the argument names, until it is killed. */
#include <mpi.h>
#include <shmem.h>
#include <stdio.h>
#include <string.h>

enum { most_words = 1 << 16 };

static long outgoing[most_words];
static long incoming[most_words];

/* From one word to many, and round again. */
static int next_count(int count) { return count == most_words ? 1 : count * 16; }

static void announce(int rank) {
  if (rank == 0) puts("started");
}

static void use_shmem(void) {
  shmem_init();
  announce(shmem_my_pe());
  const int next = (shmem_my_pe() + 1) % shmem_n_pes();
  for (int count = 1;; count = next_count(count)) {
    long* const block = shmem_calloc(count, sizeof(long));
    shmem_long_put(block, outgoing, count, next);
    shmem_long_get(incoming, outgoing, count, next);
    shmem_barrier_all();
    shmem_long_atomic_fetch_inc(block, next);
    shmem_long_sum_reduce(SHMEM_TEAM_WORLD, incoming, outgoing, count);
    shmem_free(block);
  }
}

static void use_mpi(void) {
  MPI_Init(NULL, NULL);
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  announce(rank);
  const int next = (rank + 1) % size;
  for (int count = 1;; count = next_count(count)) {
    MPI_Sendrecv(outgoing, count, MPI_LONG, next, 0, incoming, count, MPI_LONG, MPI_ANY_SOURCE, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Allreduce(outgoing, incoming, count, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    MPI_Win window = MPI_WIN_NULL;
    MPI_Win_create(incoming, sizeof incoming, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, next, 0, window);
    MPI_Put(outgoing, count, MPI_LONG, next, 0, count, MPI_LONG, window);
    MPI_Win_unlock(next, window);
    MPI_Win_free(&window);
  }
}

int main(int argc, char** argv) {
  if (argc > 1 && strcmp(argv[1], "mpi") == 0) use_mpi();
  use_shmem();
}
