// The blocking sends and receives. A ready send is a standard one.
#include "mpi/calls/call.hpp"
#include "mpi/point_to_point/blocking.hpp"

namespace isomer::mpi {
namespace {

/// Out of line, so that the fast path keeps no register for a stamp.
[[gnu::noinline]] void send_stamped(const void* address, MPI_Count count, MPI_Datatype type,
                                    int destination, int tag, MPI_Comm comm, device::Mode mode,
                                    const char* function) {
  send(outgoing(address, count, type, destination, tag, comm, function), mode_for(mode));
}

}  // namespace

#define ISOMER_BLOCKING_SEND(name, mode)                                                         \
  ISOMER_MPI_TWINS(                                                                              \
      name, (const void* buf, Count count, MPI_Datatype type, int dest, int tag, MPI_Comm comm), \
      comm, {                                                                                    \
        if (checks::enabled) [[unlikely]] {                                                      \
          send_stamped(buf, count, type, dest, tag, comm, device::Mode::mode,                    \
                       __builtin_FUNCTION());                                                    \
        } else {                                                                                 \
          send(unstamped_outgoing(buf, count, type, dest, tag, comm), device::Mode::mode);       \
        }                                                                                        \
      })

ISOMER_BLOCKING_SEND(Send, standard)
ISOMER_BLOCKING_SEND(Rsend, standard)
ISOMER_BLOCKING_SEND(Ssend, synchronous)

ISOMER_MPI_TWINS(Recv,
                 (void* buf, Count count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
                  MPI_Status* status),
                 comm, { receive(incoming(buf, count, type, source, tag, comm), status); })

ISOMER_MPI_TWINS(Sendrecv,
                 (const void* sendbuf, Count sendcount, MPI_Datatype sendtype, int dest,
                  int sendtag, void* recvbuf, Count recvcount, MPI_Datatype recvtype, int source,
                  int recvtag, MPI_Comm comm, MPI_Status* status),
                 comm, {
                   send_and_receive(outgoing(sendbuf, sendcount, sendtype, dest, sendtag, comm),
                                    incoming(recvbuf, recvcount, recvtype, source, recvtag, comm),
                                    status);
                 })

ISOMER_MPI_TWINS(Sendrecv_replace,
                 (void* buf, Count count, MPI_Datatype type, int dest, int sendtag, int source,
                  int recvtag, MPI_Comm comm, MPI_Status* status),
                 comm, {
                   send_and_replace(outgoing(buf, count, type, dest, sendtag, comm),
                                    incoming(buf, count, type, source, recvtag, comm), status);
                 })

}  // namespace isomer::mpi
