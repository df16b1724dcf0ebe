// A rank's children inherit the variables that lead to its launcher, and one that took them at
// their word would join the job as that rank a second time. So the rank is claimed: as a program
// that calls for a job is loaded, or else by the first process to join.
#pragma once

#include <sys/types.h>

#include <optional>

namespace isomer::job {

/// Claims the rank that the environment names, until this process exits or replaces itself. If
/// another process holds it, gives that one's id, or 0 if that is not known here.
std::optional<pid_t> claim_announced_rank();

}  // namespace isomer::job
