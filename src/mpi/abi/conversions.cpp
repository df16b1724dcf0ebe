// Handles and statuses as integers. These calls are allowed at any time.
#include <cstring>

#include "mpi/abi/ignored_statuses.hpp"
#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/calls/object.hpp"
#include "mpi/requests/request.hpp"

// Not zero, or a linker would give each library that names the block a copy of its own.
alignas(64) MPI_Status isomer_mpi_status_[2] = {{MPI_ANY_SOURCE, MPI_ANY_TAG, 0, {}}};

MPI_Fint* MPI_F_STATUS_IGNORE = &isomer_mpi_status_[0].MPI_SOURCE;
MPI_Fint* MPI_F_STATUSES_IGNORE = &isomer_mpi_status_[1].MPI_SOURCE;
MPI_F08_status* MPI_F08_STATUS_IGNORE = &isomer_mpi_status_[0];
MPI_F08_status* MPI_F08_STATUSES_IGNORE = &isomer_mpi_status_[1];

namespace isomer::mpi {
namespace {

// A conversion has no way to return an error. It turns an invalid value into another invalid
// value, which the call that uses it reports.

int allocated_number(void* handle) { return Object::number_of(handle); }
int allocated_number(MPI_Request handle) { return Request::of(handle).number(); }

template <class Handle>
int to_number(Handle handle) noexcept {
  if (address_of(handle) < HandleNumber::first) return static_cast<int>(address_of(handle));
  try {
    return allocated_number(handle);
  } catch (const std::exception&) {
    return HandleNumber::none;
  }
}

template <class Status>
Status& real_status(Status* status, const char* name) {
  if (is_ignored_in_fortran(status)) fail(MPI_ERR_ARG, "{} is Fortran's MPI_STATUS_IGNORE", name);
  return required(status, name);
}

}  // namespace

#define ISOMER_MPI_CONVERSION(Handle, to, from)                         \
  extern "C" int PMPI_##to(Handle handle) { return to_number(handle); } \
  ISOMER_MPI_ALIAS(to)                                                  \
  extern "C" Handle PMPI_##from(int number) {                           \
    return static_cast<Handle>(number_table.handle_with(number));       \
  }                                                                     \
  ISOMER_MPI_ALIAS(from)

#define ISOMER_MPI_CONVERSIONS(kind, Handle)                  \
  ISOMER_MPI_CONVERSION(Handle, kind##_toint, kind##_fromint) \
  ISOMER_MPI_CONVERSION(Handle, kind##_c2f, kind##_f2c)

ISOMER_MPI_CONVERSIONS(Comm, MPI_Comm)
ISOMER_MPI_CONVERSIONS(Errhandler, MPI_Errhandler)
ISOMER_MPI_CONVERSIONS(File, MPI_File)
ISOMER_MPI_CONVERSIONS(Group, MPI_Group)
ISOMER_MPI_CONVERSIONS(Info, MPI_Info)
ISOMER_MPI_CONVERSIONS(Message, MPI_Message)
ISOMER_MPI_CONVERSIONS(Op, MPI_Op)
ISOMER_MPI_CONVERSIONS(Request, MPI_Request)
ISOMER_MPI_CONVERSIONS(Session, MPI_Session)
ISOMER_MPI_CONVERSIONS(Type, MPI_Datatype)
ISOMER_MPI_CONVERSIONS(Win, MPI_Win)

static_assert(sizeof(MPI_Status) == MPI_F_STATUS_SIZE * sizeof(MPI_Fint));

// A status is the same eight integers in every form.
#define ISOMER_MPI_STATUS_CONVERSION(name, From, from, To, to)                          \
  ISOMER_MPI_ANYTIME(name, (const From* from, To* to), {                                \
    std::memmove(&real_status(to, #to), &real_status(from, #from), sizeof(MPI_Status)); \
  })

ISOMER_MPI_STATUS_CONVERSION(Status_c2f, MPI_Status, c_status, MPI_Fint, f_status)
ISOMER_MPI_STATUS_CONVERSION(Status_f2c, MPI_Fint, f_status, MPI_Status, c_status)
ISOMER_MPI_STATUS_CONVERSION(Status_c2f08, MPI_Status, c_status, MPI_F08_status, f08_status)
ISOMER_MPI_STATUS_CONVERSION(Status_f082c, MPI_F08_status, f08_status, MPI_Status, c_status)
ISOMER_MPI_STATUS_CONVERSION(Status_f2f08, MPI_Fint, f_status, MPI_F08_status, f08_status)
ISOMER_MPI_STATUS_CONVERSION(Status_f082f, MPI_F08_status, f08_status, MPI_Fint, f_status)

}  // namespace isomer::mpi
