// What a pattern of communication gives to main.c, which times it, and what it may use.
#ifndef ISOMER_BENCH_PATTERNS_PATTERN_H
#define ISOMER_BENCH_PATTERNS_PATTERN_H

#include <stddef.h>

#include "harness.h"

/// Every rank calls each function. All but `step` are optional, and are not timed.
typedef struct {
  const char* name;
  void (*step)(long step);  // steps count from 1, through all batches
  int operations;           // in a step
  void (*set_up)(void);
  void (*verify)(long last_step);  // after each batch, if the steps cannot check their own data
  void (*tear_down)(void);
} Pattern;

/// Each list ends with a null name.
extern const Pattern message_patterns[], collective_patterns[], window_patterns[], file_patterns[],
    openshmem_patterns[];

/// The size that the pattern was asked for, in doubles.
extern int words;

/// Zeroed memory from malloc: a block of `words` for each rank or operation, whichever are more.
extern double *outgoing, *incoming;

/// This rank's neighbours on a ring.
extern int left, right;

enum { words_in_line = 8 };

/// Writes to every cache line of a block, so that its data really has to move.
static inline void stamp(double* block, long value) {
  for (int word = 0; word < words; word += words_in_line) block[word] = (double)value;
}

static inline void check_stamp(const double* block, long value) {
  int differs = 0;
  for (int word = 0; word < words; word += words_in_line) differs |= block[word] != (double)value;
  if (differs) bench_require(0, "the data that was sent");
}

/// The sum of `step + rank` over all ranks.
static inline long sum_of_stamps(long step) {
  return bench_ranks * step + (long)bench_ranks * (bench_ranks - 1) / 2;
}

#endif
