// The non-blocking sends and receives. A ready send is a standard one.
#include "mpi/calls/call.hpp"
#include "mpi/checks/watched_request.hpp"
#include "mpi/point_to_point/nonblocking.hpp"
#include "mpi/point_to_point/poisoned_receive.hpp"

namespace isomer::mpi {
namespace {

[[gnu::noinline]] MPI_Request start_watched_send(const void* address, MPI_Count count,
                                                 MPI_Datatype type, int destination, int tag,
                                                 MPI_Comm comm, device::Mode mode,
                                                 const char* function) {
  const device::Outgoing message = outgoing(address, count, type, destination, tag, comm, function);
  return watch_send(start_send(message, type, mode_for(mode)), message, type, function);
}

[[gnu::noinline]] MPI_Request start_watched_receive(void* address, MPI_Count count,
                                                    MPI_Datatype type, int source, int tag,
                                                    MPI_Comm comm, const char* function) {
  const Incoming message = incoming(address, count, type, source, tag, comm);
  const auto start = [](const Incoming& real) { return start_receive(real); };
  return watch_receive(poisoning(message, start), message, function);
}

}  // namespace

#define ISOMER_NONBLOCKING_SEND(name, mode)                                                       \
  ISOMER_MPI_TWINS(name,                                                                          \
                   (const void* buf, Count count, MPI_Datatype type, int dest, int tag,           \
                    MPI_Comm comm, MPI_Request* request),                                         \
                   comm, {                                                                        \
                     MPI_Request& handle = required(request, "request");                          \
                     if (checks::enabled) [[unlikely]] {                                          \
                       handle = start_watched_send(buf, count, type, dest, tag, comm,             \
                                                   device::Mode::mode, __builtin_FUNCTION());     \
                     } else {                                                                     \
                       handle = start_send(unstamped_outgoing(buf, count, type, dest, tag, comm), \
                                           type, device::Mode::mode);                             \
                     }                                                                            \
                   })

ISOMER_NONBLOCKING_SEND(Isend, standard)
ISOMER_NONBLOCKING_SEND(Irsend, standard)
ISOMER_NONBLOCKING_SEND(Issend, synchronous)

ISOMER_MPI_TWINS(Irecv,
                 (void* buf, Count count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
                  MPI_Request* request),
                 comm, {
                   MPI_Request& handle = required(request, "request");
                   if (checks::enabled) [[unlikely]] {
                     handle = start_watched_receive(buf, count, type, source, tag, comm,
                                                    __builtin_FUNCTION());
                   } else {
                     handle = start_receive(incoming(buf, count, type, source, tag, comm));
                   }
                 })

}  // namespace isomer::mpi
