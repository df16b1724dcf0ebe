// The part of a collective that stays on one node. It goes through the group's cells if the call
// has them, and otherwise by messages. Members are named by their positions on the node.
#pragma once

#include "collectives/collectives.hpp"
#include "collectives/node_cells.hpp"

namespace isomer::collectives {

/// For `root`: all members get the result.
constexpr int everyone = -1;

void node_broadcast(const Call& call, const Buffer& data, int root);

/// For a group of one node, with cells. This member's part is in place.
void node_allgather(const Call& call, const Parts& all);

/// The buffers are contiguous, and `result` is empty on a member that gets none. Short terms are
/// combined in the order of the node's tree, and others from left to right.
void node_reduce(const Call& call, const Buffer& terms, const Buffer& result, int root);

[[gnu::always_inline]] inline bool is_short_reduction(const NodeTree& tree, std::size_t size,
                                                      const layout::Reduction& reduction) noexcept {
  const std::size_t width = tree.is_flat ? tree.top.size() : model::widest_node_level;
  return size <= NodeCells::cell_size && size * width <= tree.longest_whole_reduction &&
         (reduction.commutative || tree.keeps_order);
}

}  // namespace isomer::collectives
