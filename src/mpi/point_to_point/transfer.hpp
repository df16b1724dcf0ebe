// A send's or a receive's arguments, checked and in the device's terms.
#pragma once

#include <mpi.h>

#include "checks/enabled.hpp"
#include "mpi/calls/arguments.hpp"
#include "mpi/checks/message_types.hpp"
#include "mpi/communicators/communicator.hpp"
#include "mpi/datatypes/datatype.hpp"
#include "mpi/requests/status.hpp"
#include "mpi_device/send.hpp"
#include "strict/enabled.hpp"

namespace isomer::mpi {

static_assert(MPI_ANY_SOURCE == matching::any_source && MPI_ANY_TAG == matching::any_tag);

/// Programs written for MPICH pass MPI_DATATYPE_NULL for an empty message, so that is let through.
[[gnu::always_inline]] inline layout::Buffer message_buffer(const void* address, MPI_Count count,
                                                            MPI_Datatype type) {
  if (std::size_t size = 0; is_plain_buffer(address, count, type, size)) [[likely]] {
    return layout::Buffer::of(bytes_at(address, size));
  }
  if (count == 0 && type == MPI_DATATYPE_NULL) return {};
  return buffer_of(address, count, type).in_registers();
}

/// Its rank is MPI_PROC_NULL if the destination is.
[[gnu::always_inline]] inline device::Outgoing unstamped_outgoing(const void* address,
                                                                  MPI_Count count,
                                                                  MPI_Datatype type,
                                                                  int destination, int tag,
                                                                  MPI_Comm comm) {
  const Communicator& communicator = communicator_of(comm);
  const layout::Buffer data = message_buffer(address, count, type);
  const int rank = communicator.has_peer(destination)
                       ? communicator.process_of(destination)
                       : communicator.checked_destination(destination);
  return {rank, {communicator.context(), communicator.rank(), checked_tag(tag)}, data};
}

/// The same, with a stamp if checks are enabled.
[[gnu::always_inline]] inline device::Outgoing outgoing(
    const void* address, MPI_Count count, MPI_Datatype type, int destination, int tag,
    MPI_Comm comm, const char* function = __builtin_FUNCTION()) {
  device::Outgoing message = unstamped_outgoing(address, count, type, destination, tag, comm);
  if (checks::enabled) [[unlikely]] {
    message.signature = stamp_of(type, message.data.size, function);
  }
  return message;
}

/// The mode that a send takes. Under `--strict` none is buffered, unless the program asks for that.
inline device::Mode mode_for(device::Mode asked = device::Mode::standard) noexcept {
  return strict::enabled ? device::Mode::synchronous : asked;
}

/// Tries a standard send that needs no request.
[[gnu::always_inline]] inline bool is_sent_at_once(const device::Outgoing& message) {
  return message.receiver == MPI_PROC_NULL || (!strict::enabled && device::try_send(message));
}

[[gnu::always_inline]] inline device::Key pattern_of(const Communicator& communicator, int source,
                                                     int tag) {
  return {communicator.context(), communicator.checked_source(source), checked_tag_or_any(tag)};
}

struct Incoming {
  Communicator& communicator;
  device::Key pattern;
  layout::Buffer into;
  MPI_Datatype type;

  bool is_from_nobody() const noexcept { return pattern.source == MPI_PROC_NULL; }
};

[[gnu::always_inline]] inline Incoming incoming(void* address, MPI_Count count, MPI_Datatype type,
                                                int source, int tag, MPI_Comm comm) {
  Communicator& communicator = communicator_of(comm);
  const layout::Buffer into = message_buffer(address, count, type);
  return {communicator, pattern_of(communicator, source, tag), into.in_registers(), type};
}

[[noreturn, gnu::cold]] void fail_truncated(const Communicator& communicator, device::Match match,
                                            std::size_t room, MPI_Status* status);

/// Fills the status of a receive, and fails if the message was longer than its `room`.
[[gnu::always_inline]] inline void report_match(const Communicator& communicator,
                                                const device::Match& match, std::size_t room,
                                                MPI_Status* status) {
  if (match.size > room) fail_truncated(communicator, match, room, status);
  set_status(status, match.source, match.tag, match.size);
}

/// Fills the status of a complete send.
[[gnu::always_inline]] inline void report_send(const device::Send& send,
                                               MPI_Status* status) noexcept {
  if (status == MPI_STATUS_IGNORE) return;
  set_status(status);
  set_cancelled(*status, send.fate == device::Send::Fate::cancelled);
}

/// `report_match`, for a complete receive that may have been cancelled.
[[gnu::always_inline]] inline void report_receive(const Communicator& communicator,
                                                  const device::Receive& receive,
                                                  MPI_Status* status) {
  report_match(communicator, receive.match, receive.into.size, status);
  if (status != MPI_STATUS_IGNORE && receive.stage == device::Receive::Stage::cancelled) {
    set_cancelled(*status, true);
  }
}

}  // namespace isomer::mpi
