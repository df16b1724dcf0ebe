// A job on several hosts is started by PRRTE or Open MPI, which know how to reach them.
#pragma once

#include "environment.hpp"
#include "verdict.hpp"

namespace isomer::oshrun {

/// Runs such a launcher to its end, or fails saying what to install.
Verdict hand_over(const Request& request, const JobEnvironment& environment);

}  // namespace isomer::oshrun
