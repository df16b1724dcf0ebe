// Under `oshrun --check` the program holds a request that wraps the real one. When that completes,
// it checks that the source is unchanged and the received type is right.
#pragma once

#include <mpi.h>

#include <span>

#include "mpi/point_to_point/transfer.hpp"

namespace isomer::mpi {

/// Each takes a request that the calling function has just made, and returns its wrapper.
MPI_Request watch_send(MPI_Request request, const device::Outgoing& out, MPI_Datatype type,
                       const char* function = __builtin_FUNCTION());
MPI_Request watch_receive(MPI_Request request, const Incoming& in,
                          const char* function = __builtin_FUNCTION());
MPI_Request watch_exchange(MPI_Request request, const device::Outgoing& out, MPI_Datatype type,
                           const Incoming& in, const char* function);

/// The request keeps the layouts of `sources` alive.
MPI_Request watch_collective(MPI_Request request, const Communicator& communicator,
                             std::span<const layout::Buffer> sources = {});

MPI_Request watch_one_sided(MPI_Request request);

/// At MPI_Finalize: warns of the requests that the program still holds.
void warn_of_leaked_requests();

}  // namespace isomer::mpi
