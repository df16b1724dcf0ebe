// A group's cells as they lie in the arenas: flags and cells in that of the node's first member,
// and each stage in its owner's.
#pragma once

#include <optional>
#include <vector>

#include "collectives/node_cells.hpp"
#include "collectives/transfers.hpp"
#include "symmetric_heap/arena.hpp"
#include "symmetric_heap/common_block.hpp"

namespace isomer::collectives {

class ArenaCells final : public NodeCells {
 public:
  /// It takes no memory until its first round. `envelope` is that of the group's blocking
  /// collectives, and outlives it.
  ArenaCells(const Topology& topology, const Envelope& envelope) noexcept
      : NodeCells(topology), envelope_(envelope) {}
  ~ArenaCells() { end_staging(); }

  std::span<const Buffers> begin_staging(Schedule& schedule, std::size_t size, const Buffer& terms,
                                         const Buffer& result) override;
  void end_staging() noexcept override;

  /// For the runtime, before the arena is closed.
  static void release_spare_stages() noexcept;

 private:
  void provide(bool with_cells) override;

  const Envelope& envelope_;
  std::optional<arena::CommonBlock> block_;
  arena::Block stage_;            // during a call that has one
  std::vector<Buffers> buffers_;  // likewise
};

}  // namespace isomer::collectives
