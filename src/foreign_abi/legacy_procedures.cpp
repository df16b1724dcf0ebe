// What Fortran programs that were built for another MPI call, and Isomer's own bindings lack.
#include "fortran/sentinels.hpp"

namespace isomer::fortran {

/// An INTEGER holds only the low half of an address, which is enough for a difference.
extern "C" void pmpi_address_(const void* location, int* address, int* ierror) {
  *address = static_cast<int>(address_of(c_buffer(location)));
  set_ierror(ierror, MPI_SUCCESS);
}
ISOMER_FORTRAN_TWIN(mpi_address_)

}  // namespace isomer::fortran
