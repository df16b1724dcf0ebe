// Which NUMA node a segment's pages lie on. Linux puts a page beside whoever touches it first, and
// that is often not its owner but a peer that writes to it. A policy on shared memory belongs to
// the pages, so it holds for every process that maps them.
#pragma once

#include "util/bytes.hpp"

namespace isomer::numa {

/// Whole pages go to this rank's node, or to another when that is full. It does nothing if the rank
/// may run on several nodes, or has a policy of its own, as from `numactl`.
void prefer_own_node(Bytes pages) noexcept;

/// Undoes that.
void place_by_first_touch(Bytes pages) noexcept;

}  // namespace isomer::numa
