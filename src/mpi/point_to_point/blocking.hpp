// Blocking sends and receives. They make no request.
#pragma once

#include "mpi/point_to_point/transfer.hpp"
#include "mpi_device/receive.hpp"
#include "mpi_device/send.hpp"

namespace isomer::mpi {

[[gnu::always_inline]] inline void send(const device::Outgoing& message, device::Mode mode) {
  if (message.receiver == MPI_PROC_NULL) return;
  if (mode == device::Mode::standard && device::try_send(message)) [[likely]] {
    return;
  }
  device::send_and_wait({message.receiver, message.envelope, message.data, message.signature},
                        mode);
}

void receive_with_checks(const Incoming& message, MPI_Status* status, const char* function);

[[gnu::always_inline]] inline void receive(const Incoming& message, MPI_Status* status,
                                           const char* function = __builtin_FUNCTION()) {
  if (message.is_from_nobody()) return set_status(status, MPI_PROC_NULL);
  if (checks::enabled) [[unlikely]] {
    return receive_with_checks({message.communicator, message.pattern, message.into, message.type},
                               status, function);
  }
  const int source = message.pattern.source;
  const int sender = source == MPI_ANY_SOURCE ? source : message.communicator.process_of(source);
  report_match(message.communicator,
               device::receive_and_wait(sender, message.pattern, message.into), message.into.size,
               status);
}

void send_and_receive(const device::Outgoing& out, const Incoming& in, MPI_Status* status,
                      const char* function = __builtin_FUNCTION());

/// The same, where both name one buffer.
void send_and_replace(const device::Outgoing& out, const Incoming& in, MPI_Status* status,
                      const char* function = __builtin_FUNCTION());

}  // namespace isomer::mpi
