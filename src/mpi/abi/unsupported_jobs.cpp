// Sessions, dynamic processes and partitioned transfers, which Isomer lacks.
#include "mpi/abi/unsupported.hpp"
#include "mpi/calls/arguments.hpp"

namespace isomer::mpi {

constexpr const char* partitions = "partitioned transfers";

ISOMER_MPI_UNSUPPORTED_ON_COMM(Psend_init,
                               (const void*, int, int, MPI_Datatype, int, int, MPI_Comm comm,
                                MPI_Info, MPI_Request*),
                               partitions)
ISOMER_MPI_UNSUPPORTED_ON_COMM(Precv_init,
                               (void*, int, int, MPI_Datatype, int, int, MPI_Comm comm, MPI_Info,
                                MPI_Request*),
                               partitions)
ISOMER_MPI_UNSUPPORTED_ON_COMM(Psend_init_c,
                               (const void*, int, MPI_Count, MPI_Datatype, int, int, MPI_Comm comm,
                                MPI_Info, MPI_Request*),
                               partitions)
ISOMER_MPI_UNSUPPORTED_ON_COMM(Precv_init_c,
                               (void*, int, MPI_Count, MPI_Datatype, int, int, MPI_Comm comm,
                                MPI_Info, MPI_Request*),
                               partitions)

#define PARTITION(name) ISOMER_MPI_UNSUPPORTED(name, partitions)

// clang-format off
PARTITION(Parrived) PARTITION(Pready) PARTITION(Pready_list) PARTITION(Pready_range)
// clang-format on

}  // namespace isomer::mpi
