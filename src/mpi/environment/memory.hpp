// The memory of MPI_Alloc_mem.
#pragma once

#include <mpi.h>

namespace isomer::mpi {

/// It throws where the call would go to an error handler. MPI_Free_mem takes the block back.
void* allocate_block(MPI_Aint size, MPI_Info info);

}  // namespace isomer::mpi
