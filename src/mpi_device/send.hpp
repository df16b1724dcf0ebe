// Sending. These take the progress lock.
#pragma once

#include "mpi_device/operation.hpp"
#include "mpi_device/state.hpp"
#include "progress/engine.hpp"

namespace isomer::device {

/// Under the progress lock: the rest of `try_send`.
bool try_send_by_any_path(const Outgoing& message);

/// A standard send that is complete on return, if the short protocol allows it right now.
[[gnu::always_inline]] inline bool try_send(const Outgoing& message) {
  const ProgressGuard guard;
  const layout::Buffer data = message.data;
  if (data.size <= tiny_limit && data.is_contiguous()) [[likely]] {
    Peer* const peer = state->peers.find(message.rank);
    if (peer != nullptr && peer->is_direct && peer->out.has_slot()) [[likely]] {
      peer->out.write(Packet::short_of(message.envelope, data.size, message.stamp), data,
                      peer->taken());
      return true;
    }
  }
  // A copy, so that the fast path may keep the original in registers.
  return try_send_by_any_path({message.rank, message.envelope, data, message.stamp});
}

/// Starts a send of any size and mode.
void start(Send& send);

void send_and_wait(const Outgoing& message, Mode mode);

}  // namespace isomer::device
