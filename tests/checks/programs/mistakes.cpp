// Commits the mistake that the first argument names. With none, runs every correct twin.
#include "mistakes.hpp"

#include <mpi.h>
#include <shmem.h>

int me = 0;

int main(int argc, char** argv) {
  shmem_init();
  MPI_Init(&argc, &argv);
  me = shmem_my_pe();
  Scenarios scenarios = mpi_scenarios();
  scenarios.merge(shmem_scenarios());
  if (argc > 1) {
    scenarios.at(argv[1])(me == 2);
  } else {
    for (const auto& [name, scenario] : scenarios) scenario(false);
  }
  MPI_Finalize();
  shmem_finalize();
}
