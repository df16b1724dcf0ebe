// The variables and functions that only MPICH's <mpi.h> names.
#include "foreign_abi/call.hpp"

namespace isomer::translation {

// A program that includes mpif.h has its own, which take the place of these.
sentinel::FirstBlock sentinel::mpipriv1_;
sentinel::SecondBlock sentinel::mpipriv2_;
char sentinel::mpiprivc_[2];
int sentinel::mpifcmb5_;
int sentinel::mpifcmb9_;
int sentinel::mpifcmba_;

void* fortran_status_ignore asm("MPI_F_STATUS_IGNORE") = &sentinel::mpipriv1_.status_ignore;
void* fortran_statuses_ignore asm("MPI_F_STATUSES_IGNORE") = &sentinel::mpipriv2_.statuses_ignore;

// Programs read these constants from variables, so they need no translating.
void* unweighted_in_c asm("MPI_UNWEIGHTED") = MPI_UNWEIGHTED;
void* weights_empty_in_c asm("MPI_WEIGHTS_EMPTY") = MPI_WEIGHTS_EMPTY;
void* all_variables asm("MPI_T_PVAR_ALL_HANDLES") = MPI_T_PVAR_ALL_HANDLES;

/// MPI_COMM_DUP_FN and its kin.
ISOMER_FOREIGN_CALL(int, MPIR_Dup_fn, (int, int, void*, void* in, void** out, int* flag)) {
  *out = in;
  *flag = 1;
  return MPI_SUCCESS;
}

ISOMER_FOREIGN_CALL(int, MPIX_GPU_query_support, (int /*kind*/, int* is_supported)) {
  return their_result(guarded("MPIX_GPU_query_support", mpi::no_handle, [&] {
    required(is_supported, "is_supported") = 0;
    return MPI_SUCCESS;
  }));
}

}  // namespace isomer::translation
