// What the environment tells of the launcher before any connection is tried.
#pragma once

#include <sys/types.h>

#include <cstdint>

namespace isomer::job {

/// The same for processes that can reach each other's Unix sockets.
std::uint64_t machine_key();

/// Null unless a PMIx launcher started this process or one of its ancestors.
const char* pmix_job_name();

/// The rank that such a launcher gave, or -1.
int announced_rank();

/// The nearest ancestor that is not itself of the job, as a wrapper script is. 0 if there is no
/// PMIx launcher, or it cannot be learnt.
pid_t launcher_process();

/// Fails if a launcher without PMIx started this process as one of several, each of which would
/// otherwise run as a job of its own.
void refuse_other_launchers();

/// A launcher reads stdout through a pipe, which makes the C library hold lines back. They would
/// come late, and be lost when another rank ends the job.
void buffer_output_by_line();

}  // namespace isomer::job
