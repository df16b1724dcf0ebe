// How this process was started, as MPI_INFO_ENV tells it.
#pragma once

#include "mpi/info/info.hpp"

namespace isomer::mpi {

/// An empty `command_line` stands for the process's own. MPI_Init does not change the answer.
KeyValues::Entries launch_facts(std::vector<std::string> command_line);

/// From MPI_Init on, it also has the job's size and the thread level.
Info& environment_info();

std::string host_name();

}  // namespace isomer::mpi
