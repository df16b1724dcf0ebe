// Commits the mistake that the first argument names. With none, runs every correct twin.
// A second argument, "serialized" or "multiple", is MPI's thread level.
#include "mistakes.hpp"

#include <mpi.h>
#include <shmem.h>

int me = 0;

int main(int argc, char** argv) {
  shmem_init();
  const std::string_view threads = argc > 2 ? argv[2] : "";
  int level = threads.empty()           ? MPI_THREAD_SINGLE
              : threads == "serialized" ? MPI_THREAD_SERIALIZED
                                        : MPI_THREAD_MULTIPLE;
  MPI_Init_thread(&argc, &argv, level, &level);
  me = shmem_my_pe();
  Scenarios scenarios = mpi_scenarios();
  scenarios.merge(shmem_scenarios());
  scenarios.merge(window_scenarios());
  scenarios.merge(directory_scenarios());
  if (argc > 1) {
    scenarios.at(argv[1])(me == 2);
  } else {
    for (const auto& [name, scenario] : scenarios) scenario(false);
  }
  MPI_Finalize();
  shmem_finalize();
}
