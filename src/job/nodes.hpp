// Which ranks share a node, and whether they have enough processors.
#pragma once

#include <vector>

namespace isomer::job {

/// Collective, once the rank and size are known. The queries of job.hpp then hold.
void discover_nodes();

/// The lowest rank of each node.
std::vector<int> node_leaders();

}  // namespace isomer::job
