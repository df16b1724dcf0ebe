/* Makes the mistake that its argument names. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <string.h>

int main(int argc, char** argv) {
  int value = 0;
  MPI_Init(&argc, &argv);
  if (strcmp(argv[1], "rank") == 0) MPI_Send(&value, 1, MPI_INT, 5, 0, MPI_COMM_WORLD);
  if (strcmp(argv[1], "in_place") == 0) MPI_Send(MPI_IN_PLACE, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  if (strcmp(argv[1], "extension") == 0)
    ((int (*)(MPI_Comm))dlsym(RTLD_DEFAULT, "MPIX_Comm_revoke"))(MPI_COMM_WORLD);
  if (strcmp(argv[1], "hang") == 0)
    MPI_Recv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return MPI_Finalize();
}
