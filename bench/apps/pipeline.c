// A pipelined stencil: each point is its left neighbour plus its upper one, less the one between
// them. Each rank has a strip of columns, and can begin a row only when the rank on its left has
// handed it one double. After a sweep the last corner, negated, becomes the first.
#include <stdlib.h>

#include "handover.h"
#include "harness.h"

enum { corner_slot = 0 };  // every other slot belongs to the row of its number

static int rows, width, sweeps;

/// Row 0 is the grid's upper edge. Column 0 is its left edge, or else the left rank's last column.
static double* strip;

static double* row_of_strip(int row) { return strip + (size_t)row * (width + 1); }

static void set_edges(void) {
  for (int row = 0; row <= rows; ++row) {
    for (int column = 0; column <= width; ++column) row_of_strip(row)[column] = -1;
    if (bench_rank == 0) row_of_strip(row)[0] = row;
  }
  for (int column = 0; column <= width; ++column) strip[column] = bench_rank * width + column;
}

/// Returns the sum of the strip's last column.
static double sweep_strip(void) {
  double sum = 0;
  for (int row = 1; row <= rows; ++row) {
    double* restrict here = row_of_strip(row);
    const double* restrict above = row_of_strip(row - 1);
    if (bench_rank > 0) here[0] = *handover_take_next(bench_rank - 1, row);
    for (int column = 1; column <= width; ++column) {
      here[column] = here[column - 1] + above[column] - above[column - 1];
    }
    if (bench_rank < bench_ranks - 1) handover_give(&here[width], bench_rank + 1, row);
    sum += here[width];
  }
  return sum;
}

/// This also keeps the next sweep from filling a slot that is still in use.
static void return_corner(void) {
  const int last = bench_ranks - 1;
  const double* corner = &row_of_strip(rows)[width];
  if (bench_rank == last && last != 0) handover_give(corner, 0, corner_slot);
  if (bench_rank == 0) strip[0] = -*(last == 0 ? corner : handover_take_next(last, corner_slot));
}

/// The recurrence telescopes, and all its values are integers, so they are exact.
static double expected(int sweep, int row, int column) {
  return row + (bench_rank * width + column) + (double)sweep * (rows + bench_ranks * width);
}

/// A sweep overwrites the one before, so only the sum shows a stale value in an early one.
static void check(double sum_of_last_columns) {
  double expected_sum = 0;
  int wrong_points = 0;
  for (int row = 1; row <= rows; ++row) {
    for (int sweep = 0; sweep < sweeps; ++sweep) expected_sum += expected(sweep, row, width);
    for (int column = 1; column <= width; ++column) {
      wrong_points += row_of_strip(row)[column] != expected(sweeps - 1, row, column);
    }
  }
  bench_require(wrong_points == 0, "every point to equal its closed form");
  bench_require(sum_of_last_columns == expected_sum, "the right last column in every sweep");
}

static void trial(void) {
  rows = bench_is_small ? 8 : 320;
  width = bench_is_small ? 16 : 128;
  sweeps = bench_is_small ? 3 : 8;
  strip = malloc(sizeof *strip * (rows + 1) * (width + 1));
  bench_require(strip != NULL, "memory for the strip");
  set_edges();
  handover_open(rows + 1, 1);

  double sum_of_last_columns = 0;
  bench_start_clock();
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    sum_of_last_columns += sweep_strip();
    return_corner();
    handover_next_round();
  }
  bench_stop_clock();

  check(sum_of_last_columns);
  handover_close();
  free(strip);
}

int main(int argc, char** argv) { return handover_main(argc, argv, "pipeline", trial); }
