// The calls that read and write a status.
#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/datatypes/datatype.hpp"
#include "mpi/requests/status.hpp"

namespace isomer::mpi {
namespace {

MPI_Count whole_elements(MPI_Count bytes, const Datatype& type) noexcept {
  const MPI_Count size = type.shape().size;
  if (size == 0) return bytes == 0 ? 0 : MPI_Count{MPI_UNDEFINED};
  return bytes % size == 0 ? bytes / size : MPI_Count{MPI_UNDEFINED};
}

}  // namespace

ISOMER_MPI_TWINS(Get_count, (const MPI_Status* status, MPI_Datatype datatype, Count* count),
                 no_handle, {
                   const MPI_Count bytes = size_in(required(status, "status"));
                   required(count, "count") =
                       count_or_undefined<Count>(whole_elements(bytes, datatype_of(datatype)));
                 })

ISOMER_MPI_CALL(Test_cancelled, (const MPI_Status* status, int* flag), no_handle,
                { required(flag, "flag") = is_cancelled(required(status, "status")) ? 1 : 0; })

ISOMER_MPI_CALL(Status_set_cancelled, (MPI_Status * status, int flag), no_handle,
                { set_cancelled(required(status, "status"), flag != 0); })

#define ISOMER_STATUS_FIELD(name, field)                                                \
  ISOMER_MPI_CALL(Status_get_##name, (const MPI_Status* status, int* value), no_handle, \
                  required(value, #name) = required(status, "status").field)            \
  ISOMER_MPI_CALL(Status_set_##name, (MPI_Status * status, int value), no_handle,       \
                  required(status, "status").field = value)

ISOMER_STATUS_FIELD(source, MPI_SOURCE)
ISOMER_STATUS_FIELD(tag, MPI_TAG)
ISOMER_STATUS_FIELD(error, MPI_ERROR)

}  // namespace isomer::mpi
