#include "mpi/environment/state.hpp"

#include "mpi/errors/failure.hpp"

namespace isomer::mpi {

std::atomic<Phase> current_phase{Phase::not_started};
int thread_level = MPI_THREAD_SINGLE;
std::atomic<Phase> world_phase{Phase::not_started};
int world_thread_level = MPI_THREAD_SINGLE;

const char* name_of_thread_level(int level) noexcept {
  switch (level) {
    case MPI_THREAD_FUNNELED: return "MPI_THREAD_FUNNELED";
    case MPI_THREAD_SERIALIZED: return "MPI_THREAD_SERIALIZED";
    case MPI_THREAD_MULTIPLE: return "MPI_THREAD_MULTIPLE";
    default: return "MPI_THREAD_SINGLE";
  }
}

void fail_not_running() {
  if (world_phase == Phase::finalized) fail(MPI_ERR_OTHER, "called after MPI_Finalize");
  fail(MPI_ERR_OTHER, "called {}",
       current_phase == Phase::finalized ? "after MPI_Session_finalize" : "before MPI_Init");
}

}  // namespace isomer::mpi
