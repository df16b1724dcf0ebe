// Receives into fresh memory in every way, and branches on each byte that has arrived.
#include <mpi.h>
#include <shmem.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int rank;

static void expect_ones(const char* data, int size) {
  if (data[0] != 1 || memcmp(data, data + 1, size - 1) != 0) abort();
}

static void by_message(const char* ones, int size) {
  char* in = malloc(size);
  MPI_Sendrecv(ones, size, MPI_CHAR, 1 - rank, 0, in, size, MPI_CHAR, 1 - rank, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  expect_ones(in, size);
  free(in);
}

static void by_collective(const char* ones, int size) {
  char* in = malloc(size);
  // Bytes that were never set may be sent, and must not taint the way that later ones take.
  MPI_Bcast(in, size, MPI_CHAR, 1, MPI_COMM_WORLD);
  MPI_Allreduce(ones, in, size, MPI_BYTE, MPI_BOR, MPI_COMM_WORLD);
  expect_ones(in, size);
  free(in);
}

static void by_window(const char* ones, int size, char* memory) {
  MPI_Win window;
  MPI_Win_create(memory, size, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_fence(0, window);
  if (rank == 0) MPI_Put(ones, size, MPI_CHAR, 1, 0, size, MPI_CHAR, window);
  if (rank == 1) usleep(20000);
  MPI_Win_fence(0, window);
  if (rank == 1) expect_ones(memory, size);
  MPI_Win_free(&window);
}

int main(void) {
  MPI_Init(NULL, NULL);
  shmem_init();
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int size = 8; size <= 2 << 20; size *= 64) {
    char* ones = memset(malloc(size), 1, size);
    char* memory = malloc(size);
    by_message(ones, size);
    if (shmem_team_n_pes(SHMEM_TEAM_SHARED) == 2) by_collective(ones, size);
    by_window(ones, size, memory);
    free(memory);
    MPI_Alloc_mem(size, MPI_INFO_NULL, &memory);
    by_window(ones, size, memory);
    MPI_Free_mem(memory);

    memory = shmem_malloc(size);
    shmem_putmem(memory, ones, size, 1 - rank);
    shmem_barrier_all();
    expect_ones(memory, size);
    shmem_free(memory);
    free(ones);
  }
  MPI_Comm half;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &half);
  MPI_Comm_free(&half);
  shmem_finalize();
  return MPI_Finalize();
}
