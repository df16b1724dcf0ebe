#include "mpi_device/cancellation.hpp"

#include "mpi_device/arrival.hpp"
#include "mpi_device/claimed.hpp"
#include "mpi_device/send.hpp"

namespace isomer::device {
namespace {

std::size_t unhandled_cancels = 0;

/// Odd, whereas an eager synchronous message is named by the address of its send.
std::uint64_t name_of_offer(ConstBytes announcement) noexcept {
  return std::uint64_t{rma::number_offered(announcement)} << 1U | 1U;
}

Send& take_back_send(ProcessId receiver, std::uint64_t name) {
  if (name % 2 == 0) return *reinterpret_cast<Send*>(name);  // NOLINT(performance-no-int-to-ptr)
  return static_cast<Send&>(rma::withdraw_offer(receiver, static_cast<std::uint32_t>(name >> 1U)));
}

void ask_to_discard(const Outgoing& message, std::uint64_t name) {
  ++unhandled_cancels;
  send_in_turn(message.receiver, {message.envelope, name, Packet::Kind::cancel});
}

void on_discarded(ProcessId receiver, std::uint64_t name) {
  Send& send = take_back_send(receiver, name);
  send.name = name;
  send.fate = send.fate == Send::Fate::cancel_asked ? Send::Fate::cancelled : Send::Fate::discarded;
  send.on_complete();
}

}  // namespace

void cancel(Send& send) {
  const ProgressGuard guard;
  if (send.fate == Send::Fate::discarded) {
    send.fate = Send::Fate::cancelled;
    return ask_to_discard(send.message, send.name);
  }
  if (send.fate != Send::Fate::ordinary || send.is_complete()) return;
  send.fate = Send::Fate::cancel_asked;
  if (send.is_queued) return;
  ask_to_discard(send.message,
                 send.announcement.empty() ? address_of(&send) : name_of_offer(send.announcement));
}

std::uint64_t name_of_waiting(const Packet& packet, ConstBytes payload) noexcept {
  return packet.kind == Packet::Kind::rendezvous ? name_of_offer(payload) : packet.token;
}

void end_unsent(Send& send) {
  if (!send.announcement.empty())
    rma::withdraw_offer(send.message.receiver, rma::number_offered(send.announcement));
  send.fate = Send::Fate::cancelled;
  send.on_complete();
}

void on_cancellation_packet(ProcessId peer, const Packet& packet) {
  if (packet.kind == Packet::Kind::discarded) return on_discarded(peer, packet.token);
  if (packet.kind == Packet::Kind::cancel_handled) {
    if (unhandled_cancels == 0) refuse_packet_from(peer);
    --unhandled_cancels;
    return;
  }
  if (packet.envelope.shape() != matching::exact) refuse_packet_from(peer);
  discard_unexpected(peer, packet.envelope, packet.token);
  release_claimed_sender(peer, packet.token);
  post_control(peer, Packet::Kind::cancel_handled);
}

bool all_cancels_handled() noexcept { return unhandled_cancels == 0; }

}  // namespace isomer::device
