// Which hosts a job runs on, and who starts it there.
#pragma once

#include <functional>
#include <optional>

#include "command_line.hpp"

namespace isomer::oshrun {

struct Layout {
  std::optional<HostLauncher> launcher;  // none if every rank is on this machine
  Words host_of_rank;                    // for srun. Open MPI's launcher works that out itself
};

/// Gives every program its hosts and its number of ranks. Only Open MPI's launcher may be left to
/// count the cores of hosts. `slots_here` gives the ranks that fill this machine.
Layout lay_out(Request& request, const Words& environment, const std::function<int()>& slots_here);

}  // namespace isomer::oshrun
