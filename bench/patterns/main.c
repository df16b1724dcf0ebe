// Times the patterns that are named, for bench/compare-patterns. With none, it is an empty job.
//
//     patterns [-m] [-b SECONDS] [-p FILE] [-t SECONDS] [NAME[_SIZE]]...
//
//     -m  ask for MPI_THREAD_MULTIPLE
//     -b  the least time of a batch
//     -p  measure the cores' placement through this new file
//     -t  end the job if one pattern, or starting or ending, takes longer
//
// A size is such as 8B, 4KiB or 1MiB. Each batch prints its pattern, the nanoseconds for one
// operation, and the latency between the cores before and after it.
#define _POSIX_C_SOURCE 200809L
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef BENCH_OPENSHMEM
#include <shmem.h>
#endif

#include "pattern.h"
#include "placement.h"

enum { most_batches = 5, largest_size = 1 << 26 };

/// A pattern gets fewer batches once it has overrun their time by this much.
static const double most_overrun_seconds = 0.1;

static const Pattern* const lists[] = {
    message_patterns,   collective_patterns, window_patterns, file_patterns,
#ifdef BENCH_OPENSHMEM
    openshmem_patterns,
#endif
};

int words, left, right;
double *outgoing, *incoming;

static const Pattern* pattern;
static long last_step;

/// In bytes; 0 if this is no size. An empty suffix means one word.
static long size_in(const char* suffix) {
  if (*suffix == '\0') return sizeof(double);
  if (*suffix != '_') return 0;
  char* unit = NULL;
  const long number = strtol(suffix + 1, &unit, 10);
  if (number <= 0 || number > largest_size) return 0;
  if (strcmp(unit, "KiB") == 0) return number << 10;
  if (strcmp(unit, "MiB") == 0) return number << 20;
  return strcmp(unit, "B") == 0 ? number : 0;
}

/// Sets `pattern` and `words`.
static void choose(const char* name) {
  for (size_t list = 0; list < sizeof lists / sizeof(const Pattern*); ++list) {
    for (pattern = lists[list]; pattern->name != NULL; ++pattern) {
      const size_t length = strlen(pattern->name);
      const long size = strncmp(name, pattern->name, length) == 0 ? size_in(name + length) : 0;
      if (size == 0) continue;
      bench_require(size % 8 == 0 && size <= largest_size, "a multiple of 8 bytes, up to 64 MiB");
      words = (int)(size / 8);
      return;
    }
  }
  fprintf(stderr, "'%s' is not a pattern of this build\n", name);
  MPI_Abort(MPI_COMM_WORLD, 2);
}

static void run_steps(long steps, size_t size) {
  (void)size;
  void (*const run_step)(long) = pattern->step;
  const long first = last_step + 1, last = last_step + steps;
  for (long step = first; step <= last; ++step) run_step(step);
  last_step = last;
}

static void time_batches(const char* name, double batch_seconds) {
  const long steps = bench_calibrate(run_steps, 0, batch_seconds);
  double seconds_left = most_batches * batch_seconds + most_overrun_seconds;
  for (int batch = 0; batch < most_batches && seconds_left > 0; ++batch) {
    const double before = placement_latency();
    const double seconds = bench_time_batch(run_steps, steps, 0);
    const double after = placement_latency();
    if (pattern->verify != NULL) pattern->verify(last_step);
    seconds_left -= seconds;
    const double nanoseconds = 1e9 * seconds / ((double)steps * pattern->operations);
    if (bench_rank == 0) printf("%-36s %14.2f %6.0f %6.0f\n", name, nanoseconds, before, after);
  }
}

static void measure(const char* name, double batch_seconds) {
  choose(name);
  const int blocks = pattern->operations > bench_ranks ? pattern->operations : bench_ranks;
  outgoing = calloc((size_t)blocks * words, sizeof(double));
  incoming = calloc((size_t)blocks * words, sizeof(double));
  bench_require(outgoing != NULL && incoming != NULL, "memory for the buffers");
  last_step = 0;
  if (pattern->set_up != NULL) pattern->set_up();
  time_batches(name, batch_seconds);
  if (pattern->tear_down != NULL) pattern->tear_down();
  free(incoming);
  free(outgoing);
  MPI_Barrier(MPI_COMM_WORLD);
  if (bench_rank == 0) printf("%s passed\n", name);
  fflush(stdout);
}

static void start(int thread_level) {
  int provided = 0, has_started = 0;
#ifdef BENCH_OPENSHMEM
  shmem_init_thread(
      thread_level == MPI_THREAD_MULTIPLE ? SHMEM_THREAD_MULTIPLE : SHMEM_THREAD_SINGLE, &provided);
#endif
  MPI_Initialized(&has_started);  // some libraries start and end MPI along with OpenSHMEM
  if (!has_started) MPI_Init_thread(NULL, NULL, thread_level, &provided);
  bench_start(NULL, NULL, 2);
  MPI_Query_thread(&provided);
  bench_require(provided >= thread_level, "MPI_THREAD_MULTIPLE");
  left = (bench_rank + bench_ranks - 1) % bench_ranks;
  right = (bench_rank + 1) % bench_ranks;
}

static void finish(void) {
#ifdef BENCH_OPENSHMEM
  shmem_finalize();
#endif
  int has_ended = 0;
  MPI_Finalized(&has_ended);
  if (!has_ended) MPI_Finalize();
}

int main(int argc, char** argv) {
  int thread_level = MPI_THREAD_SINGLE;
  double batch_seconds = 0.001;
  const char* placement_file = NULL;
  unsigned time_limit = 0;
  for (int option = 0; (option = getopt(argc, argv, "mb:p:t:")) != -1;) {
    switch (option) {
      case 'm': thread_level = MPI_THREAD_MULTIPLE; break;
      case 'b': batch_seconds = strtod(optarg, NULL); break;
      case 'p': placement_file = optarg; break;
      case 't': time_limit = (unsigned)strtoul(optarg, NULL, 10); break;
      default: return 2;
    }
  }
  char** const names = argv + optind;

  alarm(time_limit);
  start(thread_level);
  if (placement_file != NULL) placement_open(placement_file);
  for (char** name = names; *name != NULL; ++name) {
    alarm(time_limit);
    measure(*name, batch_seconds);
  }
  alarm(time_limit);
  finish();
  return 0;
}
