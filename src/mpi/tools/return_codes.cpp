#include "mpi/tools/return_codes.hpp"

#include <mpi.h>

#include <array>

namespace isomer::mpi::tools {
namespace {

/// In the order of their values.
constexpr auto tool_codes = std::to_array<StandardClass>({
    {"MPI_T_ERR_CANNOT_INIT", "the tool interface cannot be initialized"},
    {"MPI_T_ERR_NOT_ACCESSIBLE", "not accessible at this time"},
    {"MPI_T_ERR_NOT_INITIALIZED", "the tool interface is not initialized"},
    {"MPI_T_ERR_NOT_SUPPORTED", "it needs counting, which is off (see ISOMER_COUNTING)"},
    {"MPI_T_ERR_MEMORY", "out of memory"},
    {"MPI_T_ERR_INVALID", "invalid argument or value"},
    {"MPI_T_ERR_INVALID_INDEX", "index out of range"},
    {"MPI_T_ERR_INVALID_ITEM", "no such item"},
    {"MPI_T_ERR_INVALID_SESSION", "invalid session of performance variables"},
    {"MPI_T_ERR_INVALID_HANDLE", "invalid handle"},
    {"MPI_T_ERR_INVALID_NAME", "no variable, event or category has that name"},
    {"MPI_T_ERR_OUT_OF_HANDLES", "no handle is left"},
    {"MPI_T_ERR_OUT_OF_SESSIONS", "no session is left"},
    {"MPI_T_ERR_CVAR_SET_NOT_NOW", "the variable cannot be set now"},
    {"MPI_T_ERR_CVAR_SET_NEVER", "the variable cannot be set any more"},
    {"MPI_T_ERR_PVAR_NO_WRITE", "the variable cannot be written or reset"},
    {"MPI_T_ERR_PVAR_NO_STARTSTOP", "the variable cannot be started or stopped"},
    {"MPI_T_ERR_PVAR_NO_ATOMIC", "the variable cannot be read and reset at once"},
});
static_assert(tool_codes.size() == MPI_T_ERR_PVAR_NO_ATOMIC - MPI_T_ERR_CANNOT_INIT + 1);

}  // namespace

const StandardClass* find_return_code(int code) noexcept {
  const auto index = static_cast<std::size_t>(code) - MPI_T_ERR_CANNOT_INIT;
  return index < tool_codes.size() ? &tool_codes[index] : nullptr;
}

}  // namespace isomer::mpi::tools
