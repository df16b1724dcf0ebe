// One-sided patterns, on an allocated and on a created window. Rank 0 is the origin and rank 1 the
// target, except under a fence or post-start-complete-wait, where each rank puts to its right.
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#include "pattern.h"

enum { stream_length = 64, least_bytes = 1 << 20, tag = 1 };

static MPI_Win window;
static double *base, *own_memory;
static MPI_Group origins, targets;

static size_t window_bytes(void) {
  const size_t bytes = 2 * sizeof(double) * words;
  return bytes < least_bytes ? least_bytes : bytes;
}

/// Every window starts with the stamp 0.
static void prepare(void) {
  memset(base, 0, window_bytes());
  MPI_Group world;
  MPI_Comm_group(MPI_COMM_WORLD, &world);
  MPI_Group_incl(world, 1, &left, &origins);
  MPI_Group_incl(world, 1, &right, &targets);
  MPI_Group_free(&world);
  MPI_Barrier(MPI_COMM_WORLD);
}

static void allocate(void) {
  own_memory = NULL;
  MPI_Win_allocate(window_bytes(), sizeof *base, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &window);
  prepare();
}

static void create(void) {
  base = own_memory = malloc(window_bytes());
  bench_require(base != NULL, "memory for the window");
  MPI_Win_create(base, window_bytes(), sizeof *base, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  prepare();
}

static void destroy(void) {
  MPI_Win_free(&window);
  free(own_memory);
  MPI_Group_free(&origins);
  MPI_Group_free(&targets);
}

/// The second block, which the passive patterns only read, holds the rank.
static void lock_all(void) {
  MPI_Win_lock_all(0, window);
  stamp(base + words, bench_rank);
  MPI_Win_sync(window);
  MPI_Barrier(MPI_COMM_WORLD);
}

static void allocate_locked(void) {
  allocate();
  lock_all();
}

static void create_locked(void) {
  create();
  lock_all();
}

static void destroy_locked(void) {
  MPI_Win_unlock_all(window);
  destroy();
}

static void put(long step, int target, MPI_Aint block) {
  stamp(outgoing, step);
  MPI_Put(outgoing, words, MPI_DOUBLE, target, block * words, words, MPI_DOUBLE, window);
}

static void put_flush(long step) {
  if (bench_rank != 0) return;
  put(step, 1, 0);
  MPI_Win_flush(1, window);
}

static void put_stream(long step) {
  if (bench_rank != 0) return;
  stamp(outgoing, step);
  const MPI_Aint blocks = (MPI_Aint)(window_bytes() / sizeof *base) / words;
  bench_require(blocks >= stream_length, "a shorter size for a stream");
  for (MPI_Aint block = 0; block < stream_length; ++block) {
    MPI_Put(outgoing, words, MPI_DOUBLE, 1, block * words, words, MPI_DOUBLE, window);
  }
  MPI_Win_flush(1, window);
}

static void get_flush(long step) {
  if (bench_rank != 0) return;
  stamp(incoming, -step);
  MPI_Get(incoming, words, MPI_DOUBLE, 1, words, words, MPI_DOUBLE, window);
  MPI_Win_flush(1, window);
  check_stamp(incoming, 1);
}

static void accumulate(long step) {
  if (bench_rank != 0) return;
  if (step == 1) stamp(outgoing, 1);
  MPI_Accumulate(outgoing, words, MPI_DOUBLE, 1, 0, words, MPI_DOUBLE, MPI_SUM, window);
  MPI_Win_flush(1, window);
}

static void fetch_add(long step) {
  if (bench_rank != 0) return;
  const long one = 1;
  long before = -1;
  MPI_Fetch_and_op(&one, &before, MPI_LONG, 1, 0, MPI_SUM, window);
  MPI_Win_flush(1, window);
  bench_require(before == step - 1, "the count of the steps so far");
}

static void check_target(long last_step) {
  MPI_Win_sync(window);
  if (bench_rank == 1) check_stamp(base, last_step);
}

static void lock_put(long step) {
  if (bench_rank != 0) return;
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, window);
  put(step, 1, 0);
  MPI_Win_unlock(1, window);
}

static void lock_and_check_target(long last_step) {
  MPI_Win_lock(MPI_LOCK_SHARED, bench_rank, 0, window);
  check_target(last_step);
  MPI_Win_unlock(bench_rank, window);
}

/// Steps use two blocks in turn, so that one can be checked while the next put arrives.
static void fence_put(long step) {
  if (step == 1) MPI_Win_fence(MPI_MODE_NOPRECEDE, window);
  put(step, right, step % 2);
  MPI_Win_fence(0, window);
  check_stamp(base + step % 2 * words, step);
}

static void pscw_put(long step) {
  MPI_Win_post(origins, 0, window);
  MPI_Win_start(targets, 0, window);
  put(step, right, 0);
  MPI_Win_complete(window);
  MPI_Win_wait(window);
  check_stamp(base, step);
}

#ifdef MPIX_NOTIFIED_ACCESS
static MPI_Request notification;

static void start_listening(void) {
  allocate_locked();
  MPIX_Notify_init(window, bench_rank == 0 ? 1 : 0, tag, 1, &notification);
}

static void stop_listening(void) {
  MPI_Request_free(&notification);
  destroy_locked();
}

/// A ping-pong of notified puts.
static void notify(long step) {
  for (int producer = 0; producer < 2 && bench_rank < 2; ++producer) {
    if (bench_rank == producer) {
      stamp(outgoing, step);
      MPIX_Put_notify(outgoing, words, MPI_DOUBLE, 1 - producer, 0, words, MPI_DOUBLE, window, tag);
      MPI_Win_flush_local(1 - producer, window);
    } else {
      MPI_Start(&notification);
      MPI_Wait(&notification, MPI_STATUS_IGNORE);
      check_stamp(base, step);
    }
  }
}
#endif

const Pattern window_patterns[] = {
    {"allocated_put", put_flush, 1, allocate_locked, check_target, destroy_locked},
    {"allocated_put_stream", put_stream, stream_length, allocate_locked, check_target,
     destroy_locked},
    {"allocated_get", get_flush, 1, allocate_locked, NULL, destroy_locked},
    {"allocated_accumulate", accumulate, 1, allocate_locked, check_target, destroy_locked},
    {"allocated_fetch_add", fetch_add, 1, allocate_locked, NULL, destroy_locked},
    {"allocated_lock_put", lock_put, 1, allocate, lock_and_check_target, destroy},
    {"allocated_fence_put", fence_put, 1, allocate, NULL, destroy},
    {"allocated_pscw_put", pscw_put, 1, allocate, NULL, destroy},
    {"created_put", put_flush, 1, create_locked, check_target, destroy_locked},
    {"created_put_stream", put_stream, stream_length, create_locked, check_target, destroy_locked},
    {"created_get", get_flush, 1, create_locked, NULL, destroy_locked},
    {"created_accumulate", accumulate, 1, create_locked, check_target, destroy_locked},
    {"created_fetch_add", fetch_add, 1, create_locked, NULL, destroy_locked},
    {"created_lock_put", lock_put, 1, create, lock_and_check_target, destroy},
    {"created_fence_put", fence_put, 1, create, NULL, destroy},
    {"created_pscw_put", pscw_put, 1, create, NULL, destroy},
#ifdef MPIX_NOTIFIED_ACCESS
    {"notify", notify, 2, start_listening, NULL, stop_listening},
#endif
    {0},
};
