#include "mpi_device/arrival.hpp"

#include "mpi_device/cancellation.hpp"
#include "mpi_device/lanes.hpp"
#include "mpi_device/send.hpp"

namespace isomer::device {
namespace {

std::size_t pulls_under_way = 0;

}  // namespace

bool all_pulls_complete() noexcept { return pulls_under_way == 0; }

void Receive::on_complete() {
  --pulls_under_way;
  complete();
}

void deliver(Receive& receive, ProcessId sender, const Packet& packet, ConstBytes payload) {
  receive.signature = packet.kind == Packet::Kind::eager_synchronous ? 0 : packet.token;
  if (packet.kind != Packet::Kind::rendezvous) {
    if (packet.kind == Packet::Kind::eager_synchronous) acknowledge(sender, packet.token);
    return deliver_eager(receive, packet.envelope, payload);
  }
  receive.stage = Receive::Stage::matched;
  receive.match = {packet.envelope.source, packet.envelope.tag, rma::size_offered(payload)};
  ++pulls_under_way;
  rma::pull(sender, payload, receive.into, receive);
}

void post_control(ProcessId process, Packet::Kind kind, std::uint64_t token, ConstBytes payload) {
  transport::post({process}, transport::HandlerId::device, Packet{{}, token, kind}.on_the_wire(),
                  payload);
}

void refuse_packet_from(ProcessId sender) {
  isomer::fail("refused a malformed packet from rank {}", sender);
}

void acknowledge(ProcessId sender, std::uint64_t token) {
  Peer* const peer = state->peers.find(sender);
  if (peer != nullptr && peer->out.is_open() && peer->out.has_room(0)) {
    peer->write({{}, token, Packet::Kind::matched}, {});
  } else if (sender == processes::self()) {
    on_matched(token);
  } else {
    post_control(sender, Packet::Kind::matched, token);
  }
}

void on_control(ProcessId sender, const Packet& packet, ConstBytes payload) {
  if (packet.kind == Packet::Kind::matched) return on_matched(packet.token);
  if (packet.kind >= Packet::Kind::lane_given) return on_lane_packet(sender, packet, payload);
  if (packet.kind >= Packet::Kind::cancel) return on_cancellation_packet(sender, packet);
  Peer& peer = state->peers.find_or_add(sender);
  peer.over_budget = packet.kind == Packet::Kind::over_budget;
  state->peers.tidy(peer);
}

}  // namespace isomer::device
