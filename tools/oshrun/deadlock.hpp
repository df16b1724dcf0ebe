// Which ranks can never go on, from two looks at what all of them wait for.
#pragma once

#include <chrono>
#include <vector>

#include "wait_board.hpp"

namespace isomer::oshrun {

/// Whether a rank has been in the same waits at both looks, has polled often in between, and has
/// found nothing for `time`. So nothing was on its way to it.
bool has_stood_still(const RankState& earlier, const RankState& later,
                     std::chrono::nanoseconds time);

struct Deadlock {
  std::vector<int> ranks;  // ascending; empty if there is none
  std::vector<int> cycle;  // each waits for the next, and the last for the first; may be empty
};

/// `is_still` is by rank. A rank that is neither still nor gone might yet do anything.
Deadlock find_deadlock(const JobState& job, const std::vector<bool>& is_still);

}  // namespace isomer::oshrun
