// Under `oshrun --check`, a message carries a stamp that sums up its type signature and names the
// call that sent it. The receiver compares that with as much of its own signature as was filled.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <cstdint>
#include <string>

#include "mpi/communicators/communicator.hpp"
#include "mpi/datatypes/datatype.hpp"
#include "mpi_device/operation.hpp"

namespace isomer::mpi {

/// For `size` bytes of a valid type, sent by the function of that name. 0 matches any receive.
std::uint64_t stamp_of(MPI_Datatype type, std::size_t size, const char* function);

/// Ends the job if the message that a complete receive has matched is of another type. `caller` is
/// that of the call that began the receive, if this thread has left that.
void check_stamp(const device::Receive& receive, const Datatype& type,
                 const Communicator& communicator, const char* function, std::uintptr_t caller = 0);

/// "MPI_Send" for "PMPI_Send".
inline const char* call_of(const char* function) noexcept { return function + 1; }

/// Such as "MPI_INT", or "a derived type of MPI_INT".
std::string describe_type(const Datatype& type);

/// Such as "4 of MPI_INT (16 bytes)".
std::string describe_elements(MPI_Count count, const Datatype& type);

}  // namespace isomer::mpi
