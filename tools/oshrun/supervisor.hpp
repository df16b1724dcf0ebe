// Watches the running jobs, and ends them all when a rank fails, a rank asks, or time runs out.
#pragma once

#include <sys/types.h>

#include <vector>

#include "parent.hpp"
#include "starter.hpp"
#include "verdict.hpp"

namespace isomer::oshrun {

/// Takes the first job's processes by rank, or else a `parent`, and returns when all jobs are gone.
Verdict supervise(Jobs& jobs, const std::vector<pid_t>& ranks, const Parent* parent,
                  const Starter& starter, const Output& output, const Request& request);

}  // namespace isomer::oshrun
