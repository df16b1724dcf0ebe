// Sending. These take the progress lock, unless they say otherwise.
#pragma once

#include "mpi_device/operation.hpp"
#include "mpi_device/state.hpp"

namespace isomer::device {

/// A non-blocking send may wait a moment for others to share its way across a socket.
enum class Departure : bool { at_once, may_coalesce };

/// Under the progress lock: the rest of `try_send`.
bool try_send_by_any_path(const Outgoing& message, Departure departure);

/// `try_send`, for a caller that holds the progress lock already.
[[gnu::always_inline]] inline bool try_send_locked(const Outgoing& message,
                                                   Departure departure = Departure::at_once) {
  const layout::Buffer data = message.data;
  if (data.size <= inline_limit && data.is_contiguous()) [[likely]] {
    Peer* const peer = state->peers.find(message.receiver);
    if (peer != nullptr && peer->is_direct && peer->out.has_slot()) [[likely]] {
      peer->out.write({message.envelope, message.signature}, data, peer->in->taken());
      return true;
    }
  }
  // A copy, so that the fast path may keep the original in registers.
  return try_send_by_any_path({message.receiver, message.envelope, data, message.signature},
                              departure);
}

/// A standard send that is complete on return, if it can go eagerly right now.
[[gnu::always_inline]] inline bool try_send(const Outgoing& message,
                                            Departure departure = Departure::at_once) {
  const ProgressGuard guard;
  return try_send_locked(message, departure);
}

/// Starts a send of any size and mode.
void start(Send& send);

void send_and_wait(const Outgoing& message, Mode mode);

// These are called under the progress lock.

void start_locked(Send& send);

/// A control packet that keeps its place among the messages to `receiver`.
void send_in_turn(ProcessId receiver, const Packet& packet);

/// Whether every send that was started is complete.
bool all_sends_complete() noexcept;

/// The receiver has matched the eager synchronous message with this token.
void on_matched(std::uint64_t token);

}  // namespace isomer::device
