// What a rank costs as the job grows. Starts MPI and OpenSHMEM, runs and checks the collectives of
// both, and prints `stage/quantity ranks median greatest`, over all ranks.
//
// The optional argument is the time at which the launcher was started, from `date +%s.%N`. Without
// it, start-up is timed from the first rank's `main`.
#define _POSIX_C_SOURCE 200809L

#include <dirent.h>
#include <malloc.h>
#include <mpi.h>
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "harness.h"

/// So many of each are made, so that what the first one sets up for all counts for little.
enum { objects = 4 };

static double seconds_since_epoch(void) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

typedef struct {
  char text[4096];
} Listing;

static Listing listing_of(const char* path) {
  FILE* const file = fopen(path, "r");
  bench_require(file != NULL, path);
  Listing listing = {{0}};
  bench_require(fread(listing.text, 1, sizeof listing.text - 1, file) > 0, path);
  fclose(file);
  return listing;
}

static long number_after(const char* label, const Listing* listing) {
  const char* const found = strstr(listing->text, label);
  bench_require(found != NULL, label);
  return found != NULL ? strtol(found + strlen(label), NULL, 10) : 0;
}

static long lines_in(const char* path) {
  FILE* const file = fopen(path, "r");
  bench_require(file != NULL, path);
  long count = 0;
  for (int next; (next = getc_unlocked(file)) != EOF;) count += next == '\n';
  fclose(file);
  return count;
}

static long entries_in(const char* path) {
  DIR* const folder = opendir(path);
  bench_require(folder != NULL, path);
  long count = 0;
  for (const struct dirent* entry; (entry = readdir(folder)) != NULL;) {
    count += entry->d_name[0] != '.';
  }
  closedir(folder);
  return count;
}

static long heap_bytes(void) {
  const struct mallinfo2 heap = mallinfo2();
  return (long)(heap.uordblks + heap.hblkhd);
}

static int by_value(const void* left, const void* right) {
  const long a = *(const long*)left, b = *(const long*)right;
  return (a > b) - (a < b);
}

static void report(const char* stage, const char* quantity, long own) {
  long* const all = malloc((size_t)bench_ranks * sizeof *all);
  bench_require(all != NULL, "memory for a figure from each rank");
  MPI_Gather(&own, 1, MPI_LONG, all, 1, MPI_LONG, 0, MPI_COMM_WORLD);
  if (bench_rank == 0) {
    qsort(all, (size_t)bench_ranks, sizeof *all, by_value);
    printf("%s/%s %d %ld %ld\n", stage, quantity, bench_ranks, all[bench_ranks / 2],
           all[bench_ranks - 1]);
  }
  free(all);
}

static void report_footprint(const char* stage) {
  MPI_Barrier(MPI_COMM_WORLD);
  const Listing memory = listing_of("/proc/self/smaps_rollup");
  const Listing status = listing_of("/proc/self/status");
  const struct {
    const char* name;
    long value;
  } figures[] = {
      {"pss_KiB", number_after("Pss:", &memory)},
      {"private_KiB",
       number_after("Private_Clean:", &memory) + number_after("Private_Dirty:", &memory)},
      {"shared_KiB",
       number_after("Shared_Clean:", &memory) + number_after("Shared_Dirty:", &memory)},
      {"page_tables_KiB", number_after("VmPTE:", &status)},
      {"heap_bytes", heap_bytes()},
      {"mappings", lines_in("/proc/self/maps")},
      {"descriptors", entries_in("/proc/self/fd") - 1},  // but the one that lists them
  };
  MPI_Barrier(MPI_COMM_WORLD);
  for (size_t i = 0; i < sizeof figures / sizeof *figures; ++i) {
    report(stage, figures[i].name, figures[i].value);
  }
}

/// Symmetric. `out[i]` is meant for rank i, and tells who sent it.
static long *out, *in;

static long word_for(long receiver, long sender) { return receiver * bench_ranks + sender; }

/// Checks that `in[i]` is what rank i meant for `receiver`, and clears it.
static void expect_words_for(int receiver, const char* what) {
  for (int sender = 0; sender < bench_ranks; ++sender) {
    bench_require(in[sender] == word_for(receiver, sender), what);
    in[sender] = -1;
  }
}

static void expect_word(long word, const char* what) {
  bench_require(in[0] == word, what);
  in[0] = -1;
}

static long sum_of_ranks(void) { return (long)bench_ranks * (bench_ranks - 1) / 2; }

static void run_mpi_collectives(void) {
  const int last = bench_ranks - 1;
  MPI_Barrier(MPI_COMM_WORLD);
  in[0] = out[0];
  MPI_Bcast(in, 1, MPI_LONG, last, MPI_COMM_WORLD);
  expect_word(last, "the root's word from MPI_Bcast");
  MPI_Reduce(out, in, 1, MPI_LONG, MPI_SUM, last, MPI_COMM_WORLD);
  if (bench_rank == last) expect_word(sum_of_ranks(), "the sum from MPI_Reduce");
  MPI_Allreduce(out, in, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
  expect_word(sum_of_ranks(), "the sum from MPI_Allreduce");
  MPI_Allgather(out, 1, MPI_LONG, in, 1, MPI_LONG, MPI_COMM_WORLD);
  expect_words_for(0, "every rank's word from MPI_Allgather");
  MPI_Alltoall(out, 1, MPI_LONG, in, 1, MPI_LONG, MPI_COMM_WORLD);
  expect_words_for(bench_rank, "every rank's word from MPI_Alltoall");
}

/// Each barrier says that `in` is ready on every PE.
static void run_shmem_collectives(void) {
  const int last = bench_ranks - 1;
  shmem_barrier_all();
  shmem_long_broadcast(SHMEM_TEAM_WORLD, in, out, 1, last);
  expect_word(last, "the root's word from shmem_broadcast");
  shmem_barrier_all();
  shmem_long_sum_reduce(SHMEM_TEAM_WORLD, in, out, 1);
  expect_word(sum_of_ranks(), "the sum from shmem_sum_reduce");
  shmem_barrier_all();
  shmem_long_fcollect(SHMEM_TEAM_WORLD, in, out, 1);
  expect_words_for(0, "every PE's word from shmem_fcollect");
  shmem_barrier_all();
  shmem_long_alltoall(SHMEM_TEAM_WORLD, in, out, 1);
  expect_words_for(bench_rank, "every PE's word from shmem_alltoall");
}

static void report_communicators(void) {
  MPI_Comm copies[objects];
  const long before = heap_bytes();
  for (int i = 0; i < objects; ++i) {
    MPI_Comm_dup(MPI_COMM_WORLD, &copies[i]);
    MPI_Barrier(copies[i]);
  }
  report("communicator", "heap_bytes", (heap_bytes() - before) / objects);
  for (int i = 0; i < objects; ++i) MPI_Comm_free(&copies[i]);
}

static void report_windows(void) {
  MPI_Win windows[objects];
  const long before = heap_bytes();
  for (int i = 0; i < objects; ++i) {
    void* base = NULL;
    MPI_Win_allocate(sizeof(long), 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &windows[i]);
  }
  report("window", "heap_bytes", (heap_bytes() - before) / objects);
  for (int i = 0; i < objects; ++i) MPI_Win_free(&windows[i]);
}

int main(int argc, char** argv) {
  double began = argc > 1 ? strtod(argv[1], NULL) : seconds_since_epoch();
  bench_start(&argc, &argv, 1);
  const double mpi_ready = seconds_since_epoch();
  shmem_init();
  const double both_ready = seconds_since_epoch();
  bench_require(began > 0 && began <= mpi_ready, "a past time, as from `date +%s.%N`");
  MPI_Allreduce(MPI_IN_PLACE, &began, 1, MPI_DOUBLE, MPI_MIN, MPI_COMM_WORLD);
  report_footprint("start");
  report("start", "mpi_ms", (long)(1e3 * (mpi_ready - began)));
  report("start", "both_ms", (long)(1e3 * (both_ready - began)));

  out = shmem_calloc((size_t)bench_ranks, sizeof *out);
  in = shmem_calloc((size_t)bench_ranks, sizeof *in);
  bench_require(out != NULL && in != NULL, "symmetric memory for a word from each rank");
  for (int receiver = 0; receiver < bench_ranks; ++receiver) {
    out[receiver] = word_for(receiver, bench_rank);
  }
  run_mpi_collectives();
  run_shmem_collectives();
  report_footprint("collectives");
  report_communicators();
  report_windows();

  shmem_finalize();
  MPI_Finalize();
}
