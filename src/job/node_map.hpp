// Which node each rank is on. Launchers deal ranks out in blocks, in turn, or in turns of blocks,
// so the map is kept as runs of ranks that repeat, and then grows only with the nodes.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "util/bytes.hpp"

namespace isomer {

class NodeMap {
 public:
  /// All ranks are on one node.
  NodeMap() = default;

  /// The nodes are numbered from 0 in the order of their lowest ranks.
  explicit NodeMap(std::span<const int> node_of_each);

  /// For sending it to another process.
  std::vector<std::byte> encode() const;
  static NodeMap decode(ConstBytes bytes);

  int node_of(int rank) const noexcept;

  /// The lowest rank of each node.
  std::vector<int> leaders() const;

  /// Whether each node's ranks follow each other.
  bool is_in_blocks() const noexcept;

 private:
  struct Run {
    int first;
    int node;
  };

  std::vector<Run> runs_{{0, 0}};
  int period_ = 0;  // after which the runs repeat, if they do
};

}  // namespace isomer
