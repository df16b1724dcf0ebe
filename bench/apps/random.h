// Seeded random numbers (SplitMix64), the same on every machine and library.
#ifndef ISOMER_BENCH_APPS_RANDOM_H
#define ISOMER_BENCH_APPS_RANDOM_H

#include <stdint.h>

/// Scrambles a word. No two words give the same result, and only 0 gives 0.
static inline uint64_t random_mix(uint64_t word) {
  word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9;
  word = (word ^ (word >> 27)) * 0x94d049bb133111eb;
  return word ^ (word >> 31);
}

/// Any value of `state` is a good seed.
static inline uint64_t random_next(uint64_t* state) {
  *state += 0x9e3779b97f4a7c15;
  return random_mix(*state);
}

/// From 0 to `limit - 1`.
static inline int random_below(uint64_t* state, int limit) {
  return (int)(((random_next(state) >> 32) * (uint64_t)limit) >> 32);
}

#endif
