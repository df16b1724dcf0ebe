// Programs that were built with another MPI: see docs/other-mpis.md.
#pragma once

#include "environment.hpp"

namespace isomer::oshrun {

/// The variables that put Isomer in another MPI's place, for ranks that have `environment`.
Words variables_for_other_mpis(const Words& environment);

/// For a rank that has others. MPICH and Open MPI 4 would take it for a job of its own, if they
/// were left in place where the launcher cannot see them. With these they fail instead.
Words variables_against_lone_ranks();

/// Fails if the program in that file has an MPI that will stay in place, and so would run each rank
/// as a job of its own. The auditor refuses the others as they are loaded.
void refuse_other_mpi(const std::string& name, const std::string& file, const Words& environment);

}  // namespace isomer::oshrun
