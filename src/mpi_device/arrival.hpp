// What happens to a packet once it is here. Called under the progress lock.
#pragma once

#include <algorithm>

#include "mpi_device/control.hpp"
#include "mpi_device/operation.hpp"
#include "mpi_device/state.hpp"
#include "mpi_device/unexpected.hpp"

namespace isomer::device {

/// Gives a message to the receive that it has matched, which may then be complete and gone.
void deliver(Receive& receive, int sender, const Packet& packet, ConstBytes payload);

bool all_pulls_complete() noexcept;

[[gnu::always_inline]] inline void deliver_short(Receive& receive, const Key& envelope,
                                                 ConstBytes data) noexcept {
  receive.stage = Receive::Stage::matched;
  receive.match = {envelope.source, envelope.tag, data.size()};
  rma::unpack_handed(receive.into, 0, data.first(std::min(data.size(), receive.into.size)));
  receive.complete();
}

/// `sender` is a rank in the job. The packet and its payload are not needed afterwards.
[[gnu::always_inline]] inline void arrive(int sender, const Packet& packet, ConstBytes payload) {
  if (packet.kind > Packet::Kind::long_message) [[unlikely]] {
    return on_control(sender, packet);
  }
  auto* const receive = static_cast<Receive*>(state->posted.take(packet.envelope));
  if (receive == nullptr) return keep_unexpected(sender, packet, payload);
  if (packet.kind != Packet::Kind::short_message) [[unlikely]] {
    return deliver(*receive, sender, packet, payload);
  }
  receive->stamp = packet.token;
  deliver_short(*receive, packet.envelope, payload);
}

}  // namespace isomer::device
