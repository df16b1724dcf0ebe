// The thresholds and tree shapes that follow from a machine's parameters.
#pragma once

#include <cstddef>

#include "model/parameters.hpp"

namespace isomer::model {

/// In a collective on a node, no member waits for more than this many, itself included, at a time.
constexpr int widest_node_level = 8;

/// Sizes are in bytes. Each is where two ways of doing the same thing cost the same, within what
/// the runtime's buffers allow.
struct Tuning {
  explicit Tuning(const Parameters& machine) noexcept;

  /// The pieces in which `size` bytes are staged between two cores.
  std::size_t staged_piece(std::size_t size) const noexcept;

  /// How many ranks one rank serves, itself included, in each step of a broadcast between nodes.
  int broadcast_radix(std::size_t size, int nodes) const noexcept;

  /// The longest message that goes to another node without waiting for its receive.
  std::size_t network_eager_limit;

  /// From here on, RDMA repays a round trip that messages would not need: the flush before a
  /// signal, or the question for a key that may have expired.
  std::size_t shortest_rdma_with_round_trip;

  /// From here on, one copy by the kernel beats messages that its target must answer.
  std::size_t shortest_kernel_copy;

  /// Two pieces, and the data that they come from, fit a core's cache.
  std::size_t longest_piece;

  /// A message this long would not stay in the caches, so it is stored past them.
  std::size_t shortest_uncached;

  /// Beyond this much from one level of its tree, a node's reduction is split among the members.
  std::size_t longest_whole_reduction;

  Parameters parameters;
};

extern Tuning job_tuning;

/// The job's. It is set before the runtime starts, and is the same on every rank.
inline const Tuning& tuning() noexcept { return job_tuning; }
void adopt(const Parameters& machine) noexcept;

}  // namespace isomer::model
