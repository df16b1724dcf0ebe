#include "mpi_device/arrival.hpp"

namespace isomer::device {
namespace {

std::size_t pulls_under_way = 0;

}  // namespace

bool all_pulls_complete() noexcept { return pulls_under_way == 0; }

void Receive::on_transferred() {
  --pulls_under_way;
  complete();
}

void deliver(Receive& receive, int sender, const Packet& packet, ConstBytes payload) {
  receive.stamp = packet.kind == Packet::Kind::short_synchronous ? 0 : packet.token;
  if (packet.kind != Packet::Kind::long_message) {
    if (packet.kind == Packet::Kind::short_synchronous) acknowledge(sender, packet.token);
    return deliver_short(receive, packet.envelope, payload);
  }
  const auto offer = load_unaligned<rma::Offer>(payload.data());
  receive.stage = Receive::Stage::matched;
  receive.match = {packet.envelope.source, packet.envelope.tag, offer.size};
  ++pulls_under_way;
  rma::pull(sender, offer, receive.into, receive);
}

}  // namespace isomer::device
