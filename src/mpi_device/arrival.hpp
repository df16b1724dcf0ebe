// What happens to a packet once it is here. Called under the progress lock.
#pragma once

#include <algorithm>

#include "mpi_device/operation.hpp"
#include "mpi_device/state.hpp"
#include "mpi_device/unexpected.hpp"

namespace isomer::device {

/// As an active message, so it never waits behind queued sends.
void post_control(ProcessId process, Packet::Kind kind, std::uint64_t token = 0,
                  ConstBytes payload = {});
void on_control(ProcessId sender, const Packet& packet, ConstBytes payload);

/// For what comes by the inbox or from another node.
inline bool is_well_formed_message(const Packet& packet, ConstBytes payload) noexcept {
  return packet.is_message() && packet.envelope.shape() == matching::exact &&
         (packet.kind != Packet::Kind::rendezvous || rma::is_announcement(payload));
}
[[noreturn, gnu::cold]] void refuse_packet_from(ProcessId sender);

/// Tells `sender` that its eager synchronous message has been matched.
void acknowledge(ProcessId sender, std::uint64_t token);

/// Gives a message to the receive that it has matched, which may then be complete and gone.
void deliver(Receive& receive, ProcessId sender, const Packet& packet, ConstBytes payload);

bool all_pulls_complete() noexcept;

[[gnu::always_inline]] inline void deliver_eager(Receive& receive, const Key& envelope,
                                                 ConstBytes data) noexcept {
  receive.stage = Receive::Stage::matched;
  receive.match = {envelope.source, envelope.tag, data.size()};
  transport::read_written(receive.into, 0, data.first(std::min(data.size(), receive.into.size)));
  receive.complete();
}

/// The packet and its payload are not needed afterwards.
[[gnu::always_inline]] inline void arrive(ProcessId sender, const Packet& packet,
                                          ConstBytes payload) {
  if (!packet.is_message()) [[unlikely]] {
    return on_control(sender, packet, payload);
  }
  auto* const receive = static_cast<Receive*>(state->posted.take(packet.envelope));
  if (receive == nullptr) return keep_unexpected(sender, packet, payload);
  if (packet.kind != Packet::Kind::eager) [[unlikely]] {
    return deliver(*receive, sender, packet, payload);
  }
  receive->signature = packet.token;
  deliver_eager(*receive, packet.envelope, payload);
}

}  // namespace isomer::device
