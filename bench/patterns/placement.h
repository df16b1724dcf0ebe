// How far apart the cores of ranks 0 and 1 are, which a virtual machine's host changes at will.
#ifndef ISOMER_BENCH_PATTERNS_PLACEMENT_H
#define ISOMER_BENCH_PATTERNS_PLACEMENT_H

/// Maps a file that both ranks can see, and that no job has used before.
void placement_open(const char* file);

/// Collective. The nanoseconds that a cache line takes from one core to the other. It is 0 with no
/// file, or if the two ranks were not running at the same time.
double placement_latency(void);

#endif
