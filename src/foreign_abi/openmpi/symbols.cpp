// The variables and functions that only Open MPI's <mpi.h> names, other than predefined handles.
#include "foreign_abi/call.hpp"

namespace isomer::translation {

// A program that includes mpif.h has its own, which take the place of these.
int sentinel::mpi_fortran_bottom_;
int sentinel::mpi_fortran_in_place_;
int sentinel::mpi_fortran_unweighted_;
int sentinel::mpi_fortran_weights_empty_;
int sentinel::mpi_fortran_errcodes_ignore_;
char sentinel::mpi_fortran_argv_null_;
char sentinel::mpi_fortran_argvs_null_;
std::int64_t sentinel::mpi_fortran_status_ignore_;
std::int64_t sentinel::mpi_fortran_statuses_ignore_;

void* fortran_status_ignore asm("MPI_F_STATUS_IGNORE") = &sentinel::mpi_fortran_status_ignore_;
void* fortran_statuses_ignore asm("MPI_F_STATUSES_IGNORE") =
    &sentinel::mpi_fortran_statuses_ignore_;

// NOLINTBEGIN(readability-identifier-naming)
#define ISOMER_OPENMPI_CALLBACKS(prefix)                                               \
  extern "C" int prefix##_NULL_COPY_FN(void*, int, void*, void*, void*, int* flag) {   \
    *flag = 0;                                                                         \
    return MPI_SUCCESS;                                                                \
  }                                                                                    \
  extern "C" int prefix##_DUP_FN(void*, int, void*, void* in, void** out, int* flag) { \
    *out = in;                                                                         \
    *flag = 1;                                                                         \
    return MPI_SUCCESS;                                                                \
  }                                                                                    \
  extern "C" int prefix##_NULL_DELETE_FN(void*, int, void*, void*) { return MPI_SUCCESS; }

ISOMER_OPENMPI_CALLBACKS(OMPI_C_MPI)
ISOMER_OPENMPI_CALLBACKS(OMPI_C_MPI_COMM)
ISOMER_OPENMPI_CALLBACKS(OMPI_C_MPI_TYPE)
ISOMER_OPENMPI_CALLBACKS(OMPI_C_MPI_WIN)
// NOLINTEND(readability-identifier-naming)

}  // namespace isomer::translation
