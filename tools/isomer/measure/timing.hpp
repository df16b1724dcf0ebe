// Timing one short batch of steps, which both ranks take together.
#pragma once

#include <mpi.h>

#include <array>
#include <map>
#include <string>

#include "util/bytes.hpp"

namespace isomer::measure {

/// Holds any trial's data. Some processors copy ten times slower between addresses that differ by
/// a few bytes more than whole pages, so every buffer starts a page.
struct alignas(4 * kibibyte) Pages : std::array<std::byte, 256 * kibibyte> {};

inline double now_in_ns() { return 1e9 * MPI_Wtime(); }

/// Makes the compiler carry out stores that nothing reads.
inline void keep(const void* memory) { __asm__ volatile("" : : "r"(memory) : "memory"); }

class Timer {
 public:
  explicit Timer(double batch_ns) : batch_ns_(batch_ns) {}

  /// Collective: rank 0's nanoseconds for a step. Each name's batch grows until it is long enough.
  template <class Step>
  double operator()(const std::string& name, Step step) {
    long& steps = steps_.try_emplace(name, 1).first->second;
    time_batch(steps / 4 + steps_round_a_ring, step);  // fills the caches
    double time = time_batch(steps, step);
    while (time < batch_ns_) time = time_batch(steps *= 2, step);
    return time / static_cast<double>(steps);
  }

 private:
  /// Long messages are staged in a ring, whose pages are cold on their first lap.
  static constexpr long steps_round_a_ring = 6;

  template <class Step>
  [[gnu::noinline]] static double time_batch(long steps, Step step) {
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = now_in_ns();
    for (long done = 0; done < steps; ++done) step();
    double time = now_in_ns() - start;
    MPI_Bcast(&time, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    return time;
  }

  double batch_ns_;
  std::map<std::string, long> steps_;
};

/// A turn in which rank 0 speaks and rank 1 listens, and then one the other way.
template <class Speak, class Listen>
void take_turns(int rank, Speak speak, Listen listen) {
  if (rank == 0) speak();
  listen();
  if (rank != 0) speak();
}

}  // namespace isomer::measure
