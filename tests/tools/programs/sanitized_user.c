/* A user's program, which its test compiles with a sanitizer. It is correct unless the argument
 * names a bug. Ranks compute now and then, so that the runtime's own threads move their data. */
#include <limits.h>
#include <mpi.h>
#include <pthread.h>
#include <shmem.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { words = 20000, rounds = 4 };

static long global[words];
static long unguarded;
static int rank;
static int size;

static void fill(long* block, long value) {
  for (int i = 0; i < words; ++i) block[i] = value;
}

static void check(const long* block, long value) {
  for (int i = 0; i < words; ++i) {
    if (block[i] != value) abort();
  }
}

static void compute_if(int condition) {
  if (condition) usleep(3000);
}

static void put_and_get(void) {
  long* const block = shmem_malloc(sizeof global);
  long* const own = malloc(sizeof global);
  for (int round = 0; round < rounds; ++round) {
    compute_if(round % size == rank);
    fill(own, round);
    shmem_long_put(block, own, words, (rank + 1) % size);
    shmem_long_put(global, own, words, (rank + 1) % size);
    shmem_barrier_all();
    shmem_long_get_nbi(own, block, words, (rank + 1) % size);
    compute_if(round % size == rank);
    shmem_barrier_all();
    check(block, round);
    check(global, round);
    check(own, round);
    shmem_barrier_all();
  }
  free(own);
  shmem_free(block);
}

static void* pass_messages(void* communicator) {
  MPI_Comm ring = *(MPI_Comm*)communicator;
  for (int round = 0; round < rounds; ++round) {
    long* const outgoing = malloc(sizeof global);
    long* const incoming = malloc(sizeof global);
    fill(outgoing, round);
    MPI_Request requests[2];
    MPI_Irecv(incoming, words, MPI_LONG, MPI_ANY_SOURCE, round, ring, &requests[0]);
    MPI_Isend(outgoing, words, MPI_LONG, (rank + 1) % size, round, ring, &requests[1]);
    compute_if(round % size == rank);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    check(incoming, round);
    MPI_Allreduce(outgoing, incoming, words, MPI_LONG, MPI_SUM, ring);
    check(incoming, (long)round * size);
    free(outgoing);
    free(incoming);
  }
  return NULL;
}

static void* count(void* unused) {
  ++unguarded;
  return unused;
}

static void in_two_threads(void* (*work)(void*)) {
  MPI_Comm rings[2];
  pthread_t threads[2];
  for (int i = 0; i < 2; ++i) MPI_Comm_dup(MPI_COMM_WORLD, &rings[i]);
  for (int i = 0; i < 2; ++i) pthread_create(&threads[i], NULL, work, &rings[i]);
  for (int i = 0; i < 2; ++i) pthread_join(threads[i], NULL);
  for (int i = 0; i < 2; ++i) MPI_Comm_free(&rings[i]);
}

int main(int argc, char** argv) {
  const char* const scenario = argc > 1 ? argv[1] : "";
  const int has_threads = strcmp(scenario, "threads") == 0 || strcmp(scenario, "race") == 0;
  int level = 0;
  MPI_Init_thread(&argc, &argv, has_threads ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &level);
  shmem_init();
  rank = shmem_my_pe();
  size = shmem_n_pes();

  put_and_get();
  MPI_Comm world = MPI_COMM_WORLD;
  pass_messages(&world);
  if (strcmp(scenario, "threads") == 0) in_two_threads(pass_messages);
  if (strcmp(scenario, "race") == 0) in_two_threads(count);
  if (strcmp(scenario, "overrun") == 0) global[words + rank] = 1;
  if (strcmp(scenario, "overflow") == 0) unguarded = INT_MAX - 1 + size;

  shmem_finalize();
  return MPI_Finalize();
}
