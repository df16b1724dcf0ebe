#include "harness.h"

#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { batches = 11, most_trials = 101, fewest_samples = 6, most_styles = 8 };

static const double seconds_for_a_style = 0.6;

int bench_rank, bench_ranks, bench_is_small;

static double clock_started, clock_seconds;

void bench_start(int* argc, char*** argv, int fewest_ranks) {
  int has_started = 0;
  MPI_Initialized(&has_started);
  if (!has_started) MPI_Init(argc, argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &bench_rank);
  MPI_Comm_size(MPI_COMM_WORLD, &bench_ranks);
  if (bench_ranks >= fewest_ranks) return;
  fprintf(stderr, "this benchmark needs %d ranks, but has %d\n", fewest_ranks, bench_ranks);
  MPI_Abort(MPI_COMM_WORLD, 1);
}

void bench_require(int holds, const char* what) {
  if (holds) return;
  fprintf(stderr, "rank %d: expected %s\n", bench_rank, what);
  MPI_Abort(MPI_COMM_WORLD, 1);
}

static int ascending(const void* left, const void* right) {
  const double a = *(const double*)left, b = *(const double*)right;
  return (a > b) - (a < b);
}

/// The chance of `heads` in that many tosses of a fair coin.
static double chance_of(int heads, int tosses) {
  return exp(lgamma(tosses + 1) - lgamma(heads + 1) - lgamma(tosses - heads + 1) - tosses * log(2));
}

BenchSummary bench_summarize(double* samples, int count) {
  bench_require(count >= fewest_samples, "at least 6 samples for a 95% interval");
  qsort(samples, (size_t)count, sizeof *samples, ascending);
  // The true median lies below sample k only if at most k samples fell below it.
  int k = 0;
  double tail = chance_of(0, count);
  while ((tail += chance_of(k + 1, count)) <= 0.025) ++k;
  const double median = (samples[(count - 1) / 2] + samples[count / 2]) / 2;
  return (BenchSummary){median, samples[k], samples[count - 1 - k]};
}

void bench_report(const char* name, size_t size, BenchSummary summary) {
  if (bench_rank != 0) return;
  printf("%-36s %9zu %12.1f %12.1f %12.1f\n", name, size, summary.median, summary.low,
         summary.high);
  fflush(stdout);
}

void bench_start_clock(void) {
  MPI_Barrier(MPI_COMM_WORLD);
  clock_started = MPI_Wtime();
}

void bench_stop_clock(void) {
  clock_seconds = MPI_Wtime() - clock_started;
  MPI_Allreduce(MPI_IN_PLACE, &clock_seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
}

double bench_time_batch(BenchPattern* pattern, long steps, size_t size) {
  bench_start_clock();
  pattern(steps, size);
  bench_stop_clock();
  return clock_seconds;
}

long bench_calibrate(BenchPattern* pattern, size_t size, double batch_seconds) {
  // Two long batches in a row, since one may have been a cold start or an interruption.
  long steps = 1;
  for (int long_enough = 0; long_enough < 2;) {
    long_enough = bench_time_batch(pattern, steps, size) < batch_seconds ? 0 : long_enough + 1;
    if (long_enough == 0) steps *= 2;
  }
  return steps;
}

void bench_measure(const char* name, BenchPattern* pattern, size_t size, double operations,
                   double batch_seconds) {
  const long steps = bench_calibrate(pattern, size, batch_seconds);
  double samples[batches];
  for (int batch = 0; batch < batches; ++batch) {
    samples[batch] = 1e9 * bench_time_batch(pattern, steps, size) / ((double)steps * operations);
  }
  bench_report(name, size, bench_summarize(samples, batches));
}

/// Returns how many styles the arguments choose.
static int choose_styles(int argc, char** argv, const BenchStyle* styles, int style_count,
                         BenchStyle* chosen) {
  int is_named[most_styles] = {0}, any_is_named = 0;
  for (int word = 1; word < argc; ++word) {
    int style = 0;
    while (style < style_count && strcmp(argv[word], styles[style].name) != 0) ++style;
    if (style < style_count) {
      is_named[style] = any_is_named = 1;
    } else if (strcmp(argv[word], "--small") == 0) {
      bench_is_small = 1;
    } else {
      if (bench_rank == 0) {
        fprintf(stderr, "'%s' is neither --small nor a style of this build:", argv[word]);
        for (style = 0; style < style_count; ++style) fprintf(stderr, " %s", styles[style].name);
        fputc('\n', stderr);
        MPI_Abort(MPI_COMM_WORLD, 2);
      }
      MPI_Barrier(MPI_COMM_WORLD);  // until rank 0 has had its say
    }
  }
  int count = 0;
  for (int style = 0; style < style_count; ++style) {
    if (is_named[style] || !any_is_named) chosen[count++] = styles[style];
  }
  return count;
}

void bench_compare(int argc, char** argv, const char* application, const BenchStyle* styles,
                   int style_count) {
  bench_require(style_count <= most_styles, "fewer styles");
  BenchStyle chosen[most_styles];
  const int count = choose_styles(argc, argv, styles, style_count, chosen);
  const double budget = bench_is_small ? 0 : count * seconds_for_a_style;
  double samples[most_styles][most_trials];
  double spent = 0;                      // the same on every rank
  int rounds = bench_is_small ? 0 : -1;  // round -1 warms up
  for (; rounds < fewest_samples || (rounds < most_trials && spent < budget); ++rounds) {
    for (int style = 0; style < count; ++style) {
      chosen[style].trial();
      spent += clock_seconds;
      if (rounds >= 0) samples[style][rounds] = 1e9 * clock_seconds;
    }
  }
  for (int style = 0; style < count; ++style) {
    char name[64];
    snprintf(name, sizeof name, "%s/%s", application, chosen[style].name);
    bench_report(name, (size_t)bench_ranks, bench_summarize(samples[style], rounds));
  }
}
