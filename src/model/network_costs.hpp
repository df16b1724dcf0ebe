// LogGP's times, in nanoseconds, by which trees are both chosen and predicted.
#pragma once

#include <algorithm>

#include "model/parameters.hpp"

namespace isomer::model {

inline double one_way(const Parameters& machine, double bytes = 0) noexcept {
  return machine.latency + 2 * machine.overhead + bytes * machine.gap_byte;
}

inline double between_sends(const Parameters& machine, double bytes) noexcept {
  return std::max(machine.gap, machine.overhead) + bytes * machine.gap_byte;
}

/// In each step of a k-nomial tree a rank sends k - 1 messages, and the last must arrive.
inline double through_tree(int nodes, int radix, double between, double to_arrive) noexcept {
  int steps = 0;
  for (long reached = 1; reached < nodes; reached *= radix) ++steps;
  return steps * ((radix - 2) * between + to_arrive);
}

}  // namespace isomer::model
