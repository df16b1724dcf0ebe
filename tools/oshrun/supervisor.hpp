// Watches a running job, and ends it when a rank fails, a rank asks, or time runs out.
#pragma once

#include <sys/types.h>

#include <csignal>
#include <string>
#include <vector>

#include "command_line.hpp"
#include "output.hpp"
#include "roster.hpp"
#include "wait_board.hpp"

namespace isomer::oshrun {

struct Verdict {
  int status = 0;
  std::string reason{};  // empty if there is nothing to tell
  int signal = 0;        // that interrupted the launcher, and that it should die of
};

/// These must be blocked in every thread.
sigset_t supervised_signals();

/// Takes the processes by rank, and returns when all are gone.
Verdict supervise(const std::vector<pid_t>& ranks, const Roster& roster, const WaitBoard& board,
                  const Output& output, const Request& request);

}  // namespace isomer::oshrun
