// Timing for benchmarks and applications, on standard MPI alone.
#ifndef ISOMER_BENCH_HARNESS_H
#define ISOMER_BENCH_HARNESS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/// In MPI_COMM_WORLD.
extern int bench_rank, bench_ranks;

/// Starts MPI, if the caller has not, and ends the job unless it has at least `fewest_ranks`.
void bench_start(int* argc, char*** argv, int fewest_ranks);

/// Ends the job, saying what does not hold.
void bench_require(int holds, const char* what);

/// A median and its 95% confidence interval.
typedef struct {
  double median, low, high;
} BenchSummary;

/// Sorts the samples, of which there are at least 6. Assumes nothing about their distribution.
BenchSummary bench_summarize(double* samples, int count);

/// Rank 0 prints one line: `name size median low high`.
void bench_report(const char* name, size_t size, BenchSummary summary);

/// Runs `steps` steps of a pattern. Every rank calls it.
typedef void BenchPattern(long steps, size_t size);

/// Collective. The seconds that the slowest rank takes for a batch of steps.
double bench_time_batch(BenchPattern* pattern, long steps, size_t size);

/// Collective. Warms up, and returns how many steps last at least `batch_seconds`.
long bench_calibrate(BenchPattern* pattern, size_t size, double batch_seconds);

/// Collective. Warms up, times batches of steps by their slowest rank, and reports nanoseconds for
/// each of the `operations` in a step. A batch lasts at least `batch_seconds`.
void bench_measure(const char* name, BenchPattern* pattern, size_t size, double operations,
                   double batch_seconds);

/// One way to write an application. Its `trial` is collective: it sets a problem up, solves it
/// between `bench_start_clock` and `bench_stop_clock`, checks the answer, and frees what it made.
typedef struct {
  const char* name;
  void (*trial)(void);
} BenchStyle;

void bench_start_clock(void);
void bench_stop_clock(void);

/// Set by `--small`: the problem is to take milliseconds, on any number of ranks.
extern int bench_is_small;

/// Collective, after `bench_start`. The arguments are `[--small] [STYLE]...`. The styles take
/// turns, so that a change in the machine's pace falls on all alike. Reports nanoseconds for a
/// trial, as `application/style`, with the number of ranks for the size.
void bench_compare(int argc, char** argv, const char* application, const BenchStyle* styles,
                   int style_count);

#ifdef __cplusplus
}
#endif

#endif
