// Sums a few doubles up a 16-ary tree of ranks, again and again. Each total travels back down
// before the next sum begins, so reductions do not overlap and a slot is free when it is refilled.
#include <string.h>

#include "handover.h"
#include "harness.h"

enum { arity = 16, length = 4, total_slot = arity };  // child c of a rank fills its slot c

static void reduce(double values[length]) {
  const int first_child = bench_rank * arity + 1;
  const int children = bench_ranks - first_child < arity ? bench_ranks - first_child : arity;
  for (int child = 0; child < children; ++child) {
    const double* part = handover_take(first_child + child, child);
    for (int i = 0; i < length; ++i) values[i] += part[i];
  }
  if (bench_rank != 0) {
    const int parent = (bench_rank - 1) / arity;
    handover_give(values, parent, (bench_rank - 1) % arity);
    memcpy(values, handover_take(parent, total_slot), length * sizeof *values);
  }
  for (int child = 0; child < children; ++child) {
    handover_give(values, first_child + child, total_slot);
  }
  handover_next_round();
}

static void trial(void) {
  const int reductions = bench_is_small ? 8 : 1200;
  const double sum_of_weights = bench_ranks * (bench_ranks + 1.0) / 2;
  int wrong_totals = 0;
  handover_open(arity + 1, length);

  bench_start_clock();
  for (int reduction = 0; reduction < reductions; ++reduction) {
    // Integers, so the sum is exact; and new ones each time, so a stale value shows.
    const int first = reduction * length + 1;
    double values[length];
    for (int i = 0; i < length; ++i) values[i] = (bench_rank + 1.0) * (first + i);
    reduce(values);
    for (int i = 0; i < length; ++i) wrong_totals += values[i] != sum_of_weights * (first + i);
  }
  bench_stop_clock();

  bench_require(wrong_totals == 0, "every total to equal its closed form");
  handover_close();
}

int main(int argc, char** argv) { return handover_main(argc, argv, "tree_reduction", trial); }
