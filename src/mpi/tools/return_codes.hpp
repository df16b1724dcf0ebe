// The tool interface's return codes, for MPI_Error_string and MPI_Error_class.
#pragma once

#include "mpi/errors/codes.hpp"

namespace isomer::mpi::tools {

/// Null if `code` is not one of them.
const StandardClass* find_return_code(int code) noexcept;

}  // namespace isomer::mpi::tools
