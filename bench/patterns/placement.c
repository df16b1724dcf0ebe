#define _POSIX_C_SOURCE 200809L

#include "placement.h"

#include <fcntl.h>
#include <mpi.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness.h"

enum { untimed_trips = 8, timed_trips = 64, most_polls = 1 << 20 };

/// Rank 0 makes it odd, and rank 1 answers by making it even.
static atomic_long* counter;
static long trips_begun;

void placement_open(const char* file) {
  const int descriptor = open(file, O_RDWR | O_CREAT, 0600);
  bench_require(descriptor >= 0 && ftruncate(descriptor, sizeof *counter) == 0, "a file to share");
  counter = mmap(NULL, sizeof *counter, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  bench_require(counter != MAP_FAILED, "to map the shared file");
  close(descriptor);
}

/// Returns whether the other rank kept up.
static int make_round_trips(long first, int count) {
  for (long trip = first; trip < first + count; ++trip) {
    if (bench_rank == 0) atomic_store_explicit(counter, 2 * trip + 1, memory_order_relaxed);
    for (int polls = 0; atomic_load(counter) != 2 * trip + 2 - bench_rank; ++polls) {
      if (polls == most_polls) return 0;
    }
    if (bench_rank == 1) atomic_store_explicit(counter, 2 * trip + 2, memory_order_relaxed);
  }
  return 1;
}

double placement_latency(void) {
  if (counter == NULL) return 0;
  const long first = trips_begun;
  trips_begun += untimed_trips + timed_trips;
  MPI_Barrier(MPI_COMM_WORLD);
  if (bench_rank > 1 || !make_round_trips(first, untimed_trips)) return 0;
  const double start = MPI_Wtime();
  if (!make_round_trips(first + untimed_trips, timed_trips)) return 0;
  return 1e9 * (MPI_Wtime() - start) / (2 * timed_trips);
}
