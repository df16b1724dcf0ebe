// Which processors each rank of a host may run on.
#pragma once

#include <string>
#include <vector>

#include "placement/machine.hpp"

namespace isomer::oshrun {

/// The ranks that fill the machine.
int slots_of(const Machine& machine, const Placement& placement);

/// By local rank. Unless the placement asks otherwise, no two ranks share a core while another core
/// is free, and likewise for threads. It fails if the placement cannot be honoured.
std::vector<Processors> place(const Machine& machine, const Placement& placement, int ranks);

/// For --report-bindings.
void report_binding(int rank, const Processors& place);

}  // namespace isomer::oshrun
