// The calls between C's handles and statuses and Fortran's, within another MPI's ABI.
#include "foreign_abi/call.hpp"

namespace isomer::translation {
namespace {

/// Both ABIs give a status the same bytes in every language.
int move_status(const char* call, const TheirStatus* from, TheirStatus* to) {
  return their_result(guarded(call, mpi::no_handle, [&] {
    const auto checked = [](auto* status) -> auto& {
      if (unless_ignored(status) == nullptr || sentinel::is_ignored(status))
        mpi::fail(MPI_ERR_ARG, "a status is MPI_STATUS_IGNORE or a null pointer");
      return *status;
    };
    checked(to) = checked(from);
    return MPI_SUCCESS;
  }));
}

}  // namespace

#define ISOMER_FOREIGN_CONVERSIONS(kind, Handle)                       \
  ISOMER_FOREIGN_CALL(int, MPI_##kind##_c2f, (Their<Handle> theirs)) { \
    return number_of(handle<Handle>(theirs));                          \
  }                                                                    \
  ISOMER_FOREIGN_CALL(Their<Handle>, MPI_##kind##_f2c, (int number)) { \
    return in_c(handle<Handle>(number));                               \
  }                                                                    \
  ISOMER_FOREIGN_ALIAS(MPI_##kind##_toint, MPI_##kind##_c2f)           \
  ISOMER_FOREIGN_ALIAS(MPI_##kind##_fromint, MPI_##kind##_f2c)

ISOMER_FOREIGN_CONVERSIONS(Comm, MPI_Comm)
ISOMER_FOREIGN_CONVERSIONS(Errhandler, MPI_Errhandler)
ISOMER_FOREIGN_CONVERSIONS(File, MPI_File)
ISOMER_FOREIGN_CONVERSIONS(Group, MPI_Group)
ISOMER_FOREIGN_CONVERSIONS(Info, MPI_Info)
ISOMER_FOREIGN_CONVERSIONS(Message, MPI_Message)
ISOMER_FOREIGN_CONVERSIONS(Op, MPI_Op)
ISOMER_FOREIGN_CONVERSIONS(Request, MPI_Request)
ISOMER_FOREIGN_CONVERSIONS(Session, MPI_Session)
ISOMER_FOREIGN_CONVERSIONS(Type, MPI_Datatype)
ISOMER_FOREIGN_CONVERSIONS(Win, MPI_Win)

#define ISOMER_FOREIGN_STATUS_CONVERSION(name)                                 \
  ISOMER_FOREIGN_CALL(int, name, (const TheirStatus* from, TheirStatus* to)) { \
    return move_status(#name, from, to);                                       \
  }

ISOMER_FOREIGN_STATUS_CONVERSION(MPI_Status_c2f)
ISOMER_FOREIGN_STATUS_CONVERSION(MPI_Status_f2c)
ISOMER_FOREIGN_STATUS_CONVERSION(MPI_Status_c2f08)
ISOMER_FOREIGN_STATUS_CONVERSION(MPI_Status_f082c)
ISOMER_FOREIGN_STATUS_CONVERSION(MPI_Status_f2f08)
ISOMER_FOREIGN_STATUS_CONVERSION(MPI_Status_f082f)

}  // namespace isomer::translation
