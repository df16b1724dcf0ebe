#include <mpi.h>

#include <array>

#include "mpi/errors/codes.hpp"
#include "mpi/tools/return_codes.hpp"

namespace isomer::mpi {
namespace {

/// In the order of their values.
constexpr auto standard_classes = std::to_array<StandardClass>({
    {"MPI_SUCCESS", "no error"},
    {"MPI_ERR_BUFFER", "invalid buffer"},
    {"MPI_ERR_COUNT", "invalid count"},
    {"MPI_ERR_TYPE", "invalid datatype"},
    {"MPI_ERR_TAG", "invalid tag"},
    {"MPI_ERR_COMM", "invalid communicator"},
    {"MPI_ERR_RANK", "invalid rank"},
    {"MPI_ERR_REQUEST", "invalid request"},
    {"MPI_ERR_ROOT", "invalid root"},
    {"MPI_ERR_GROUP", "invalid group"},
    {"MPI_ERR_OP", "invalid operation"},
    {"MPI_ERR_TOPOLOGY", "missing or unsuitable topology"},
    {"MPI_ERR_DIMS", "invalid dimensions"},
    {"MPI_ERR_ARG", "invalid argument"},
    {"MPI_ERR_UNKNOWN", "error of unknown cause"},
    {"MPI_ERR_TRUNCATE", "message longer than its receive buffer"},
    {"MPI_ERR_OTHER", "error that no other class describes"},
    {"MPI_ERR_INTERN", "fault inside the library"},
    {"MPI_ERR_PENDING", "request not yet complete"},
    {"MPI_ERR_IN_STATUS", "the statuses hold the errors"},
    {"MPI_ERR_ACCESS", "access not permitted"},
    {"MPI_ERR_AMODE", "invalid mode for opening a file"},
    {"MPI_ERR_ASSERT", "invalid assertion"},
    {"MPI_ERR_BAD_FILE", "invalid file name"},
    {"MPI_ERR_BASE", "invalid base address"},
    {"MPI_ERR_CONVERSION", "a data conversion function failed"},
    {"MPI_ERR_DISP", "invalid displacement"},
    {"MPI_ERR_DUP_DATAREP", "data representation registered twice"},
    {"MPI_ERR_FILE_EXISTS", "the file already exists"},
    {"MPI_ERR_FILE_IN_USE", "the file is open elsewhere"},
    {"MPI_ERR_FILE", "invalid file"},
    {"MPI_ERR_INFO_KEY", "invalid info key"},
    {"MPI_ERR_INFO_NOKEY", "no such info key"},
    {"MPI_ERR_INFO_VALUE", "invalid info value"},
    {"MPI_ERR_INFO", "invalid info object"},
    {"MPI_ERR_IO", "input or output failed"},
    {"MPI_ERR_KEYVAL", "invalid attribute key"},
    {"MPI_ERR_LOCKTYPE", "invalid lock type"},
    {"MPI_ERR_NAME", "no such service name"},
    {"MPI_ERR_NO_MEM", "out of memory"},
    {"MPI_ERR_NOT_SAME", "ranks disagree on a collective call"},
    {"MPI_ERR_NO_SPACE", "out of storage space"},
    {"MPI_ERR_NO_SUCH_FILE", "no such file"},
    {"MPI_ERR_PORT", "invalid port name"},
    {"MPI_ERR_QUOTA", "storage quota used up"},
    {"MPI_ERR_READ_ONLY", "the file cannot be written"},
    {"MPI_ERR_RMA_ATTACH", "memory cannot be attached to the window"},
    {"MPI_ERR_RMA_CONFLICT", "accesses to the window conflict"},
    {"MPI_ERR_RMA_RANGE", "access outside the window"},
    {"MPI_ERR_RMA_SHARED", "memory cannot be shared"},
    {"MPI_ERR_RMA_SYNC", "one-sided call outside its epoch"},
    {"MPI_ERR_SERVICE", "the service name was not published"},
    {"MPI_ERR_SIZE", "invalid size"},
    {"MPI_ERR_SPAWN", "processes could not be started"},
    {"MPI_ERR_UNSUPPORTED_DATAREP", "unsupported data representation"},
    {"MPI_ERR_UNSUPPORTED_OPERATION", "unsupported operation"},
    {"MPI_ERR_WIN", "invalid window"},
    {"MPI_ERR_RMA_FLAVOR", "wrong kind of window for this call"},
    {"MPI_ERR_PROC_ABORTED", "a peer has aborted"},
    {"MPI_ERR_VALUE_TOO_LARGE", "value too large for its argument"},
    {"MPI_ERR_SESSION", "invalid session"},
    {"MPI_ERR_ERRHANDLER", "invalid error handler"},
    {"MPI_ERR_ABI", "conflict with the ABI's settings"},
});
static_assert(standard_classes.size() == MPI_ERR_ABI + 1);

constexpr StandardClass last_code{"MPI_ERR_LASTCODE", "the last of the standard's codes"};

}  // namespace

const StandardClass* find_standard_class(int code) noexcept {
  if (code == MPI_ERR_LASTCODE) return &last_code;
  const auto index = static_cast<std::size_t>(code);
  return index < standard_classes.size() ? &standard_classes[index] : tools::find_return_code(code);
}

}  // namespace isomer::mpi
