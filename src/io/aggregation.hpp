// Who reads and writes for the others in a collective transfer.
//
// The file is cut into aligned *domains* of one buffer's size, which are dealt to the *aggregators*
// in turn. So no two of them share a block or a stripe.
#pragma once

#include <vector>

#include "collectives/group.hpp"
#include "symmetric_heap/arena.hpp"

namespace isomer::io {

class Aggregation {
 public:
  /// All members give the same. With a `wanted` of 0, each node has a few aggregators.
  Aggregation(const collectives::Topology& topology, std::size_t wanted, std::size_t domain_size);

  /// What `members().size()` would be.
  static std::size_t count_for(const collectives::Topology& topology, std::size_t wanted);

  std::size_t domain_size() const noexcept { return domain_size_; }

  /// By their indices in the group. Neighbours in this list are on different nodes.
  const std::vector<int>& members() const noexcept { return members_; }

  /// This rank's place in that list, or -1.
  int own_turn() const noexcept { return own_turn_; }

  /// Where an aggregator's two buffers lie in its arena. 0 for another rank, or if there is no
  /// room.
  std::size_t buffers() const noexcept { return buffers_.offset(); }

 private:
  std::size_t domain_size_;
  std::vector<int> members_;
  int own_turn_ = -1;
  arena::Block buffers_;
};

}  // namespace isomer::io
