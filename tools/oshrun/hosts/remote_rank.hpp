// `--become-rank`: oshrun's part on each host of a job that it has handed over.
#pragma once

#include "command_line.hpp"
#include "verdict.hpp"

namespace isomer::oshrun {

/// Becomes the rank's program. If output is to be labelled or filed, it stays as that program's
/// parent instead, and returns how it ended.
Verdict become_remote_rank(const Request& request);

}  // namespace isomer::oshrun
