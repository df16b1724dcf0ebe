/* What scenarios.F90 hands to C. */
#include <mpi.h>

int c_sees_(const MPI_Fint* comm, const MPI_Fint* type, const MPI_Fint* status,
            const MPI_Fint* ignored) {
  MPI_Status in_c;
  int count = 0;
  MPI_Status_f2c(status, &in_c);
  MPI_Get_count(&in_c, MPI_Type_f2c(*type), &count);
  return MPI_Comm_f2c(*comm) == MPI_COMM_WORLD && count == 2 && in_c.MPI_TAG == 9 &&
         ignored == MPI_F_STATUS_IGNORE;
}
