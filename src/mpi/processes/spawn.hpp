// Starting further jobs. The parents open a port, and their children connect to it in MPI_Init.
#pragma once

#include <mpi.h>

namespace isomer::mpi {

/// Collective over MPI_COMM_WORLD. It does nothing unless this job was spawned.
void meet_parents();

/// For a communicator that the program frees, which may be that of MPI_Comm_get_parent.
void forget_if_parents(MPI_Comm handle) noexcept;

}  // namespace isomer::mpi
