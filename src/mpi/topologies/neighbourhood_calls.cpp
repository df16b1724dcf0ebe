#include "mpi/topologies/neighbourhood.hpp"

namespace isomer::mpi {

ISOMER_MPI_COLLECTIVE(Neighbor_allgather, Ineighbor_allgather,
                      (const void* send, Count send_count, MPI_Datatype send_type, void* receive,
                       Count receive_count, MPI_Datatype receive_type),
                      no_plain_form,
                      perform::neighbour_allgather(call, {send, send_count, send_type},
                                                   {receive, receive_count, receive_type}))

ISOMER_MPI_COLLECTIVE(Neighbor_allgatherv, Ineighbor_allgatherv,
                      (const void* send, Count send_count, MPI_Datatype send_type, void* receive,
                       const Count* counts, const Displacement* displacements,
                       MPI_Datatype receive_type),
                      no_plain_form,
                      perform::neighbour_allgather(call, {send, send_count, send_type},
                                                   {receive, counts, displacements, receive_type}))

ISOMER_MPI_COLLECTIVE(Neighbor_alltoall, Ineighbor_alltoall,
                      (const void* send, Count send_count, MPI_Datatype send_type, void* receive,
                       Count receive_count, MPI_Datatype receive_type),
                      no_plain_form,
                      perform::neighbour_alltoall(call, {send, send_count, send_type},
                                                  {receive, receive_count, receive_type}))

ISOMER_MPI_COLLECTIVE(
    Neighbor_alltoallv, Ineighbor_alltoallv,
    (const void* send, const Count* send_counts, const Displacement* send_displacements,
     MPI_Datatype send_type, void* receive, const Count* receive_counts,
     const Displacement* receive_displacements, MPI_Datatype receive_type),
    no_plain_form,
    perform::neighbour_alltoall(call, {send, send_counts, send_displacements, send_type},
                                {receive, receive_counts, receive_displacements, receive_type}))

ISOMER_MPI_COLLECTIVE(
    Neighbor_alltoallw, Ineighbor_alltoallw,
    (const void* send, const Count* send_counts, const MPI_Aint* send_displacements,
     const MPI_Datatype* send_types, void* receive, const Count* receive_counts,
     const MPI_Aint* receive_displacements, const MPI_Datatype* receive_types),
    no_plain_form,
    perform::neighbour_alltoall(call, {send, send_counts, send_displacements, send_types},
                                {receive, receive_counts, receive_displacements, receive_types}))

}  // namespace isomer::mpi
