// Watches a running job, and ends it when a rank fails, a rank asks, or time runs out.
#pragma once

#include <sys/types.h>

#include <vector>

#include "command_line.hpp"
#include "output.hpp"
#include "reception.hpp"
#include "roster.hpp"
#include "verdict.hpp"
#include "wait_board.hpp"

namespace isomer::oshrun {

/// Takes the processes by rank, and returns when all are gone.
Verdict supervise(const std::vector<pid_t>& ranks, const Roster& roster, const WaitBoard& board,
                  Reception& reception, const Output& output, const Request& request);

}  // namespace isomer::oshrun
