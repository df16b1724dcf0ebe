// What a rank's process is started with, on this host or another.
#pragma once

#include "environment.hpp"
#include "processes.hpp"

namespace isomer::oshrun {

/// A rank's place in its job, and among the ranks of its node.
struct Position {
  int rank;
  int size;
  int local_rank;
  int local_size;
};

/// Unbound, and with the launcher's own streams. It fails if the program's folder is missing,
/// or the program has an MPI that cannot be replaced.
Launch launch_for(const Program& program, const JobEnvironment& environment,
                  const Position& position);

}  // namespace isomer::oshrun
