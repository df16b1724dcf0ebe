// The tree in which a node's members wait for each other. Those that share an L3 cache meet first,
// then the winners that share a NUMA node, and then the rest, so few lines cross between caches.
// It has no root: the members that are left at the top each wait for all the others.
//
//     the top          0 <---------------------> 32
//     a NUMA node      0 <-- 8, 16, 24           32 <-- 40, 48, 56
//     an L3 cache      0 <-- 1 to 7              32 <-- 33 to 39      and so on
#pragma once

#include <span>
#include <vector>

#include "platform/topology.hpp"

namespace isomer::collectives {

/// As one member sees it. Members are named by their positions on the node.
struct NodeTree {
  /// With `domains` by position. On an oversubscribed node every level would cost a turn on the
  /// cores, so all are at the top there.
  NodeTree(std::span<const CacheDomain> domains, int own, bool is_oversubscribed);

  static constexpr int nobody = -1;

  int parent = nobody;
  std::vector<int> children;  // the nearest first
  std::vector<int> top;
  bool is_flat = true;  // all are at the top

  /// Whether each subtree's members follow each other, so that it combines terms in their order.
  bool keeps_order = true;

  /// As in `model::Tuning`. The tree's topology sets it.
  std::size_t longest_whole_reduction = 0;
};

}  // namespace isomer::collectives
