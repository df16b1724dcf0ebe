// OpenSHMEM patterns, in the calls of version 1.4, which every library has. PE 0 is the origin and
// PE 1 the target, except in the lock and the collectives.
#include <shmem.h>
#include <stdint.h>
#include <string.h>

#include "pattern.h"

// The newer reductions need teams, which version 1.4 lacks.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

enum { stream_length = 64, stride = 4, table_length = 1 << 22 };

static double *source, *destination, *work_arrays[2];
static long *counters, *table, *sync_arrays[2];
static long static_counter;
enum { flag, count, lock, counter_count };

static void* zeroed(size_t length, size_t size) {
  void* const memory = shmem_malloc(length * size);
  bench_require(memory != NULL, "symmetric memory");
  return memset(memory, 0, length * size);
}

static void allocate_blocks(size_t blocks) {
  source = zeroed(words, sizeof *source);
  destination = zeroed(blocks * words, sizeof *destination);
  counters = zeroed(counter_count, sizeof *counters);
  static_counter = 0;
  stamp(source, bench_rank);
  shmem_barrier_all();
}

static void allocate(void) { allocate_blocks(stride); }
static void allocate_stream(void) { allocate_blocks(stream_length); }

static void release(void) {
  shmem_free(counters);
  shmem_free(destination);
  shmem_free(source);
}

static void pingpong(long step) {
  for (int sender = 0; sender < 2 && bench_rank < 2; ++sender) {
    if (bench_rank == sender) {
      stamp(outgoing, step);
      shmem_double_put(destination, outgoing, words, 1 - sender);
      shmem_fence();
      shmem_long_p(&counters[flag], step, 1 - sender);
    } else {
      shmem_long_wait_until(&counters[flag], SHMEM_CMP_EQ, step);
      check_stamp(destination, step);
    }
  }
}

static void put_blocks(long step, long blocks) {
  if (bench_rank != 0) return;
  stamp(outgoing, step);
  for (long block = 0; block < blocks; ++block) {
    shmem_double_put(destination + block * words, outgoing, words, 1);
  }
  shmem_quiet();
}

static void put(long step) { put_blocks(step, 1); }
static void put_stream(long step) { put_blocks(step, stream_length); }

static void check_target(long last_step) {
  if (bench_rank == 1) check_stamp(destination, last_step);
}

static void strided_put(long step) {
  if (bench_rank != 0) return;
  stamp(outgoing, step);
  shmem_double_iput(destination, outgoing, stride, 1, words, 1);
  shmem_quiet();
}

static void check_strided(long last_step) {
  for (long word = 0; word < words; ++word) incoming[word] = destination[word * stride];
  if (bench_rank == 1) check_stamp(incoming, last_step);
}

static void get(long step) {
  if (bench_rank != 0) return;
  stamp(incoming, -step);
  shmem_double_get(incoming, source, words, 1);
  check_stamp(incoming, 1);
}

static void count_step(long* counter, long step) {
  if (bench_rank != 0) return;
  bench_require(shmem_long_atomic_fetch_add(counter, 1, 1) == step - 1, "the steps so far");
}

static void fetch_add(long step) { count_step(&counters[count], step); }
static void fetch_add_static(long step) { count_step(&static_counter, step); }

static void allocate_table(void) {
  table = zeroed(table_length, sizeof *table);
  shmem_barrier_all();
}

static void release_table(void) { shmem_free(table); }

/// Increments words all over a table of 32 MiB, chosen by Fibonacci hashing.
static void random_update(long step) {
  if (bench_rank != 0) return;
  for (uint64_t k = 0; k < stream_length; ++k) {
    const uint64_t hash = ((uint64_t)step * stream_length + k) * 0x9e3779b97f4a7c15U;
    shmem_long_atomic_add(&table[(hash >> 32) % table_length], 1, 1);
  }
  shmem_quiet();
}

static void check_table(long last_step) {
  if (bench_rank != 1) return;
  long sum = 0;
  for (long word = 0; word < table_length; ++word) sum += table[word];
  bench_require(sum == last_step * stream_length, "every update");
}

/// Every PE increments a counter on PE 0 by a get and a put.
static void locked_increment(long step) {
  (void)step;
  shmem_set_lock(&counters[lock]);
  shmem_long_p(&counters[count], shmem_long_g(&counters[count], 0) + 1, 0);
  shmem_clear_lock(&counters[lock]);
}

static void check_increments(long last_step) {
  shmem_barrier_all();
  bench_require(bench_rank != 0 || counters[count] == last_step * bench_ranks, "every increment");
}

static void barrier(long step) {
  (void)step;
  shmem_barrier_all();
}

static void allocate_reduction(void) {
  for (int turn = 0; turn < 2; ++turn) {
    work_arrays[turn] = zeroed(words / 2 + 1 + SHMEM_REDUCE_MIN_WRKDATA_SIZE, sizeof(double));
    sync_arrays[turn] = zeroed(SHMEM_REDUCE_SYNC_SIZE, sizeof(long));
    for (int k = 0; k < SHMEM_REDUCE_SYNC_SIZE; ++k) sync_arrays[turn][k] = SHMEM_SYNC_VALUE;
  }
  allocate();
}

static void release_reduction(void) {
  release();
  for (int turn = 0; turn < 2; ++turn) {
    shmem_free(sync_arrays[turn]);
    shmem_free(work_arrays[turn]);
  }
}

/// Two sets of arrays take turns, so that no barrier is needed between the reductions.
static void reduce(long step) {
  const long turn = step % 2;
  double* const sums = destination + turn * words;
  stamp(source, step + bench_rank);
  shmem_double_sum_to_all(sums, source, words, 0, 0, bench_ranks, work_arrays[turn],
                          sync_arrays[turn]);
  check_stamp(sums, sum_of_stamps(step));
}

const Pattern openshmem_patterns[] = {
    {"shmem_pingpong", pingpong, 2, allocate, NULL, release},
    {"shmem_put", put, 1, allocate, check_target, release},
    {"shmem_put_stream", put_stream, stream_length, allocate_stream, check_target, release},
    {"shmem_strided_put", strided_put, 1, allocate, check_strided, release},
    {"shmem_get", get, 1, allocate, NULL, release},
    {"shmem_fetch_add", fetch_add, 1, allocate, NULL, release},
    {"shmem_fetch_add_static", fetch_add_static, 1, allocate, NULL, release},
    {"shmem_random_update", random_update, stream_length, allocate_table, check_table,
     release_table},
    {"shmem_lock", locked_increment, 1, allocate, check_increments, release},
    {"shmem_barrier", barrier, 1, NULL, NULL, NULL},
    {"shmem_reduce", reduce, 1, allocate_reduction, NULL, release_reduction},
    {0},
};
