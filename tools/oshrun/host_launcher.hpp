// Sees another launcher to its end. Those launchers exit with 0 when they cannot write the job's
// output, and PRRTE does when it loses a node. So their output passes through here.
#pragma once

#include "verdict.hpp"
#include "words.hpp"

namespace isomer::oshrun {

/// The launcher keeps standard input, and gets the signals that oshrun does.
Verdict run_host_launcher(const Words& command, const Words& environment);

}  // namespace isomer::oshrun
