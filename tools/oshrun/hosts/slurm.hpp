// A Slurm allocation, as the variables of a batch script or of `salloc` describe it.
#pragma once

#include <string_view>
#include <vector>

#include "hosts/host_list.hpp"
#include "words.hpp"

namespace isomer::oshrun {

/// Such as "n[01-03,07],gpu1".
Words expand_node_list(std::string_view text);

/// Such as "4(x2),1", which gives 4, 4 and 1.
std::vector<int> expand_counts(std::string_view text);

/// Its nodes, with a slot for each task. None outside an allocation, and none in one of the several
/// tasks of a step, each of which has only its own node to itself.
Hosts slurm_allocation(const Words& environment);

}  // namespace isomer::oshrun
