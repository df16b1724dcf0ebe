#include "mpi/collectives/perform.hpp"
#include "mpi/collectives/plain.hpp"

namespace isomer::mpi {

ISOMER_MPI_CALL(Barrier, (MPI_Comm comm), comm, {
  Communicator& among = communicator_of(comm);
  if (checks::enabled || !plain::barrier(among)) perform::barrier(CollectiveCall(among));
})

ISOMER_MPI_CALL(Ibarrier, (MPI_Comm comm, MPI_Request* request), comm,
                perform::barrier({comm, request}))

ISOMER_MPI_CALL(Barrier_init, (MPI_Comm comm, MPI_Info info, MPI_Request* request), comm,
                perform::barrier({comm, info, request}))

ISOMER_MPI_COLLECTIVE(Bcast, Ibcast, (void* data, Count count, MPI_Datatype type, int root),
                      plain::broadcast(among, data, count, type, root),
                      perform::broadcast(call, {data, count, type}, root))

ISOMER_MPI_COLLECTIVE(Gather, Igather,
                      (const void* send, Count send_count, MPI_Datatype send_type, void* receive,
                       Count receive_count, MPI_Datatype receive_type, int root),
                      no_plain_form,
                      perform::gather(call, {send, send_count, send_type},
                                      {receive, receive_count, receive_type}, root))

ISOMER_MPI_COLLECTIVE(Gatherv, Igatherv,
                      (const void* send, Count send_count, MPI_Datatype send_type, void* receive,
                       const Count* counts, const Displacement* displacements,
                       MPI_Datatype receive_type, int root),
                      no_plain_form,
                      perform::gather(call, {send, send_count, send_type},
                                      {receive, counts, displacements, receive_type}, root))

ISOMER_MPI_COLLECTIVE(Scatter, Iscatter,
                      (const void* send, Count send_count, MPI_Datatype send_type, void* receive,
                       Count receive_count, MPI_Datatype receive_type, int root),
                      no_plain_form,
                      perform::scatter(call, {send, send_count, send_type},
                                       {receive, receive_count, receive_type}, root))

ISOMER_MPI_COLLECTIVE(Scatterv, Iscatterv,
                      (const void* send, const Count* counts, const Displacement* displacements,
                       MPI_Datatype send_type, void* receive, Count receive_count,
                       MPI_Datatype receive_type, int root),
                      no_plain_form,
                      perform::scatter(call, {send, counts, displacements, send_type},
                                       {receive, receive_count, receive_type}, root))

ISOMER_MPI_COLLECTIVE(Allgather, Iallgather,
                      (const void* send, Count send_count, MPI_Datatype send_type, void* receive,
                       Count receive_count, MPI_Datatype receive_type),
                      no_plain_form,
                      perform::allgather(call, {send, send_count, send_type},
                                         {receive, receive_count, receive_type}))

ISOMER_MPI_COLLECTIVE(Allgatherv, Iallgatherv,
                      (const void* send, Count send_count, MPI_Datatype send_type, void* receive,
                       const Count* counts, const Displacement* displacements,
                       MPI_Datatype receive_type),
                      no_plain_form,
                      perform::allgather(call, {send, send_count, send_type},
                                         {receive, counts, displacements, receive_type}))

ISOMER_MPI_COLLECTIVE(Alltoall, Ialltoall,
                      (const void* send, Count send_count, MPI_Datatype send_type, void* receive,
                       Count receive_count, MPI_Datatype receive_type),
                      no_plain_form,
                      perform::alltoall(call, {send, send_count, send_type},
                                        {receive, receive_count, receive_type}))

ISOMER_MPI_COLLECTIVE(
    Alltoallv, Ialltoallv,
    (const void* send, const Count* send_counts, const Displacement* send_displacements,
     MPI_Datatype send_type, void* receive, const Count* receive_counts,
     const Displacement* receive_displacements, MPI_Datatype receive_type),
    no_plain_form,
    perform::alltoall(call, {send, send_counts, send_displacements, send_type},
                      {receive, receive_counts, receive_displacements, receive_type}))

ISOMER_MPI_COLLECTIVE(
    Alltoallw, Ialltoallw,
    (const void* send, const Count* send_counts, const Displacement* send_displacements,
     const MPI_Datatype* send_types, void* receive, const Count* receive_counts,
     const Displacement* receive_displacements, const MPI_Datatype* receive_types),
    no_plain_form,
    perform::alltoall(call, {send, send_counts, send_displacements, send_types},
                      {receive, receive_counts, receive_displacements, receive_types}))

}  // namespace isomer::mpi
