// Puts into words what a job's ranks wait for.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "wait_board.hpp"

namespace isomer::oshrun {

using PlaceFinder = std::function<std::string(int rank, std::uint64_t caller)>;

/// Such as "rank 3" or "ranks 0-2, 7". They ascend.
std::string name_ranks(const std::vector<int>& ranks);

/// A line for each kind of wait, which names all the ranks that are in one like it. Each line
/// starts with a line end.
std::string describe_waits(const JobState& job, const PlaceFinder& place_of);

}  // namespace isomer::oshrun
