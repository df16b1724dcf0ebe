// Where another MPI differs in a way that cannot be translated at the boundary of a call.
#pragma once

#include <mpi.h>

namespace isomer::mpi::faces {

struct Habits {
  /// For a spawn's array of codes, whose length only the call itself knows on every rank.
  int failed_spawn_code = MPI_ERR_SPAWN;

  /// MPICH goes beyond the standard, and applies MPI_LAND, MPI_LOR and MPI_LXOR to real numbers.
  bool has_logical_reals = false;

  /// Open MPI reduces MPI_BYTE as a number, and lets a single term be its own result.
  bool has_numeric_bytes = false;
  bool has_aliased_terms = false;
};

/// The library of another ABI sets them as it is loaded. A process has only one ABI.
extern Habits habits;

}  // namespace isomer::mpi::faces
