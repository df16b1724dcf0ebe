// Which ranks share a node, and whether they have enough processors.
#pragma once

#include <vector>

namespace isomer::job {

/// Once the rank and size are known. The queries of job.hpp then hold, but under a launcher other
/// than oshrun, `node_count` tells only whether there are several, and `node_of` nothing.
void discover_own_node();

/// Collective: finds the rest.
void discover_other_nodes();

/// The lowest rank of each node.
std::vector<int> node_leaders();

}  // namespace isomer::job
