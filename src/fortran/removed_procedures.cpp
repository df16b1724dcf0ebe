// Calls that MPI 3 removed, on their successors. Their displacements are default integers.
#include <utility>
#include <vector>

#include "fortran/procedure.hpp"
#include "translation/handles.hpp"

namespace isomer::fortran {
namespace {

std::vector<MPI_Aint> as_addresses(const int* displacements, int count) {
  return {displacements, displacements + std::max(count, 0)};
}

/// Stores `of(lower bound, extent)`.
template <class Bound>
void get_bound(const char* call, int datatype, int& result, int* ierror, Bound of) {
  answer(call, mpi::no_handle, ierror, [&] {
    MPI_Aint lower = 0;
    MPI_Aint extent = 0;
    const int code = PMPI_Type_get_extent(handle<MPI_Datatype>(datatype), &lower, &extent);
    const MPI_Aint bytes = of(lower, extent);
    if (!std::in_range<int>(bytes)) {
      mpi::fail(MPI_ERR_VALUE_TOO_LARGE, "{} does not fit an INTEGER: use MPI_Type_get_extent",
                bytes);
    }
    result = static_cast<int>(bytes);
    return code;
  });
}

}  // namespace

extern "C" void pmpi_errhandler_get_(const int* comm, int* handler, int* ierror) {
  set_ierror(ierror, PMPI_Comm_get_errhandler(handle<MPI_Comm>(*comm),
                                              new_handle<MPI_Errhandler>(handler)));
}
ISOMER_FORTRAN_TWIN(mpi_errhandler_get_)

extern "C" void pmpi_errhandler_set_(const int* comm, const int* handler, int* ierror) {
  set_ierror(ierror,
             PMPI_Comm_set_errhandler(handle<MPI_Comm>(*comm), handle<MPI_Errhandler>(*handler)));
}
ISOMER_FORTRAN_TWIN(mpi_errhandler_set_)

extern "C" void pmpi_type_extent_(const int* datatype, int* result, int* ierror) {
  get_bound("MPI_Type_extent", *datatype, *result, ierror,
            [](MPI_Aint, MPI_Aint extent) { return extent; });
}
ISOMER_FORTRAN_TWIN(mpi_type_extent_)

extern "C" void pmpi_type_lb_(const int* datatype, int* result, int* ierror) {
  get_bound("MPI_Type_lb", *datatype, *result, ierror,
            [](MPI_Aint lower, MPI_Aint) { return lower; });
}
ISOMER_FORTRAN_TWIN(mpi_type_lb_)

extern "C" void pmpi_type_ub_(const int* datatype, int* result, int* ierror) {
  get_bound("MPI_Type_ub", *datatype, *result, ierror, std::plus());
}
ISOMER_FORTRAN_TWIN(mpi_type_ub_)

extern "C" void pmpi_type_hvector_(const int* count, const int* length, const int* stride,
                                   const int* old, int* made, int* ierror) {
  set_ierror(ierror, PMPI_Type_create_hvector(*count, *length, *stride, handle<MPI_Datatype>(*old),
                                              new_handle<MPI_Datatype>(made)));
}
ISOMER_FORTRAN_TWIN(mpi_type_hvector_)

extern "C" void pmpi_type_hindexed_(const int* count, const int* lengths, const int* displacements,
                                    const int* old, int* made, int* ierror) {
  answer("MPI_Type_hindexed", mpi::no_handle, ierror, [&] {
    return PMPI_Type_create_hindexed(*count, lengths, as_addresses(displacements, *count).data(),
                                     handle<MPI_Datatype>(*old), new_handle<MPI_Datatype>(made));
  });
}
ISOMER_FORTRAN_TWIN(mpi_type_hindexed_)

extern "C" void pmpi_type_struct_(const int* count, const int* lengths, const int* displacements,
                                  const int* types, int* made, int* ierror) {
  answer("MPI_Type_struct", mpi::no_handle, ierror, [&] {
    return PMPI_Type_create_struct(*count, lengths, as_addresses(displacements, *count).data(),
                                   Handles<MPI_Datatype>(types, *count),
                                   new_handle<MPI_Datatype>(made));
  });
}
ISOMER_FORTRAN_TWIN(mpi_type_struct_)

}  // namespace isomer::fortran
