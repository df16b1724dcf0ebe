#include "mpi_device/send.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "diagnostics/events.hpp"
#include "matching/context_facts.hpp"
#include "model/tuning.hpp"
#include "mpi_device/arrival.hpp"
#include "mpi_device/cancellation.hpp"
#include "platform/races_excused.hpp"

namespace isomer::device {
namespace {

/// A rank that only sends must still hear of lanes and budgets, so it polls after this many bytes,
/// with each message counted as some more.
constexpr std::size_t bytes_between_polls = 256 * kibibyte;
constexpr std::size_t bytes_for_a_message = kibibyte;

std::size_t incomplete_sends = 0;
std::size_t bytes_since_poll = 0;

/// Counts a packet of `size` bytes that is about to leave.
bool poll_is_due(std::size_t size) noexcept {
  bytes_since_poll += size + bytes_for_a_message;
  if (bytes_since_poll < bytes_between_polls) return false;
  bytes_since_poll = 0;
  return true;
}

void poll_now_and_then(std::size_t size) {
  if (!poll_is_due(size)) return;
  const RacesExcused for_all_threads;
  main_engine.poll_sources();
}

/// Whether the program's last send went to this receiver too, and it has not polled since. Then
/// more are likely to follow, and nothing suggests that it waits for an answer.
bool continues_a_stream(const Outgoing& message) noexcept {
  static std::pair<ProcessId, unsigned> last;  // guarded by the progress lock
  const std::pair now(message.receiver, program_polls());
  return traffic_of(message.envelope.context) == Traffic::program &&
         std::exchange(last, now) == now;
}

/// A lane holds no more than `eager_limit`, whichever node it leads to.
bool fits_a_packet(const Outgoing& message) {
  const std::size_t size = message.data.size;
  return size <= eager_limit ||
         (size <= std::min(model::tuning().network_eager_limit, transport::max_network_payload) &&
          !processes::is_local(message.receiver) &&
          transport::main_endpoint->rdma_to(message.receiver) == nullptr);
}

bool may_go_eagerly(const Outgoing& message, const Peer* peer) {
  return peer != nullptr && peer->over_budget ? message.data.size <= inline_limit
                                              : fits_a_packet(message);
}

/// An eager synchronous packet has no room for a signature. Such a send waits for its match either
/// way.
bool goes_eagerly(const Send& send, const Peer* peer) {
  if (!send.announcement.empty() || (send.mode == Mode::synchronous && send.message.signature != 0))
    return false;
  return may_go_eagerly(send.message, peer);
}

void deliver_to_self(const Packet& packet, const layout::Buffer& payload) {
  const RacesExcused for_the_receiving_thread;
  to_completion([&] {
    if (payload.is_contiguous())
      return arrive(processes::self(), packet, {payload.origin, payload.size});
    std::vector<std::byte> packed(payload.size);
    payload.pack(0, packed);
    arrive(processes::self(), packet, packed);
  });
}

/// Sends one packet by the way that leads to `receiver`, unless there is no room.
bool try_transmit(ProcessId receiver, Peer* peer, const Packet& packet,
                  const layout::Buffer& payload, Departure departure) {
  if (peer != nullptr && peer->out.is_open()) {
    if (!peer->out.has_room(payload.size)) return false;
    peer->write(packet, payload);
    if (packet.kind != Packet::Kind::eager) peer->out.mark_urgent();
    return true;
  }
  if (peer != nullptr && peer->rdma_out) {
    // If the program now computes, that thread rings for it, and the receiver can pull meanwhile.
    if (packet.kind != Packet::Kind::eager && departure == Departure::may_coalesce)
      main_engine.call_progress_thread();
    return peer->rdma_out->try_write(packet, payload);
  }
  if (receiver == processes::self()) {
    deliver_to_self(packet, payload);
    return true;
  }
  const transport::ActiveMessage message{{receiver},
                                         transport::HandlerId::device,
                                         packet.on_the_wire(),
                                         payload,
                                         departure == Departure::may_coalesce};
  return transport::main_endpoint->post(message, transport::WhenFull::retry) ==
         transport::PostResult::done;
}

/// A message that has left. The path of a rendezvous is for its receiver to choose and count.
[[gnu::cold]] void count_message(const Outgoing& message, bool went_eagerly) {
  using statistics::Path;
  const auto& [receiver, envelope, data, signature] = message;
  const bool is_programs = traffic_of(envelope.context) == Traffic::program;
  const auto kind = is_programs ? statistics::Kind::message : statistics::Kind::collective;
  statistics::count(kind, receiver, data.size);
  // A collective counts once in its group, however many messages it takes.
  if (is_programs)
    statistics::count_in_group(facts_of_context(envelope.context).name, kind, data.size);
  if (is_programs) events::raise(events::Type::message_sent, receiver, envelope.tag, data.size);
  if (!went_eagerly) return;
  const Peer* const peer = state->peers.find(receiver);
  Path path = receiver == processes::self() ? Path::self : rma::message_path(receiver);
  if (peer != nullptr && peer->out.is_open()) path = Path::lane;
  if (peer != nullptr && peer->rdma_out) path = Path::rdma_lane;
  statistics::count(path, data.size);
}

/// The protocol is chosen as late as this, so that queued sends heed the receiver's budget.
/// Once it has left, a send may be complete and gone.
[[gnu::always_inline]] inline bool try_a_protocol(Send& send, Peer* peer) {
  const auto& [receiver, envelope, data, signature] = send.message;
  const Departure departure = send.owner_waits ? Departure::at_once : Departure::may_coalesce;
  if (goes_eagerly(send, peer)) {
    if (send.mode == Mode::synchronous) {
      return try_transmit(receiver, peer,
                          {envelope, address_of(&send), Packet::Kind::eager_synchronous}, data,
                          departure);
    }
    if (!try_transmit(receiver, peer, {envelope, signature}, data, departure)) return false;
    send.on_complete();
    return true;
  }
  static_assert(sizeof(rma::ReadyToSend) <= inline_limit);
  if (send.announcement.empty())
    send.announcement = rma::offer(receiver, data, send.owner_waits, send);
  const std::uint32_t number = rma::number_offered(send.announcement);
  if (!try_transmit(receiver, peer, {envelope, signature, Packet::Kind::rendezvous},
                    layout::Buffer::of(send.announcement), departure)) {
    return false;
  }
  rma::send_leading_piece(number);
  return true;
}

[[gnu::cold]] bool try_to_leave_counted(Send& send, Peer* peer) {
  const Outgoing message = send.message;
  const bool went_eagerly = goes_eagerly(send, peer);
  if (!try_a_protocol(send, peer)) return false;
  count_message(message, went_eagerly);
  return true;
}

bool try_to_leave(Send& send, Peer* peer) {
  return statistics::is_on() ? try_to_leave_counted(send, peer) : try_a_protocol(send, peer);
}

bool has_queued_sends(const Peer* peer) noexcept {
  return peer != nullptr && peer->queued_sends != 0;
}

void join_queue(ProcessId receiver, transport::PendingSend& send) {
  Peer& peer = state->peers.find_or_add(receiver);
  transport::main_endpoint->backlog().push({receiver}, transport::Backlog::Queue::tagged_sends,
                                           send);
  ++peer.queued_sends;
  peer.update_directness();
}

transport::PendingSend::Step leave_queue(Peer& peer) noexcept {
  --peer.queued_sends;
  peer.update_directness();
  state->peers.tidy(peer);
  return transport::PendingSend::Step::finished;
}

/// It owns itself.
class QueuedPacket final : public transport::PendingSend {
 public:
  QueuedPacket(ProcessId receiver, const Packet& packet) noexcept
      : receiver_(receiver), packet_(packet) {}

  Step try_step() override {
    Peer& peer = state->peers.find_or_add(receiver_);
    if (!try_transmit(receiver_, &peer, packet_, {}, Departure::at_once)) return Step::stalled;
    abandon();
    return leave_queue(peer);
  }

  void abandon() noexcept override { delete this; }

 private:
  ProcessId receiver_;
  Packet packet_;
};

}  // namespace

void Send::on_complete() {
  --incomplete_sends;
  complete();
}

Send::Step Send::try_step() {
  Peer& peer = state->peers.find_or_add(message.receiver);
  if (fate == Fate::cancel_asked) [[unlikely]] {
    end_unsent(*this);
    return leave_queue(peer);
  }
  // This runs inside a poll, so it leaves the rest to the next, which looks at arrivals first.
  if (goes_eagerly(*this, &peer) && poll_is_due(message.data.size)) return Step::stalled;
  is_queued = false;  // beforehand, since a send that has left may be gone
  if (try_to_leave(*this, &peer)) return leave_queue(peer);
  is_queued = true;
  return Step::stalled;
}

void on_matched(std::uint64_t token) {
  reinterpret_cast<Send*>(token)->on_complete();  // NOLINT(performance-no-int-to-ptr)
}

bool try_send_by_any_path(const Outgoing& message, Departure departure) {
  if (!fits_a_packet(message)) return false;
  poll_now_and_then(message.data.size);
  if (!processes::is_local(message.receiver) && continues_a_stream(message))
    departure = Departure::may_coalesce;
  Peer* const peer = state->peers.find(message.receiver);
  const bool has_left = !has_queued_sends(peer) && may_go_eagerly(message, peer) &&
                        try_transmit(message.receiver, peer, {message.envelope, message.signature},
                                     message.data, departure);
  if (statistics::is_on() && has_left) count_message(message, true);
  return has_left;
}

void start(Send& send) {
  const ProgressGuard guard;
  start_locked(send);
}

void start_locked(Send& send) {
  const ProcessId receiver = send.message.receiver;
  if (fits_a_packet(send.message)) poll_now_and_then(send.message.data.size);
  ++incomplete_sends;
  if (Peer* const peer = state->peers.find(receiver);
      !has_queued_sends(peer) && try_to_leave(send, peer))
    return;
  join_queue(receiver, send);
  send.is_queued = true;
  if (!send.owner_waits) main_engine.call_progress_thread();
}

void send_in_turn(ProcessId receiver, const Packet& packet) {
  if (Peer* const peer = state->peers.find(receiver);
      !has_queued_sends(peer) && try_transmit(receiver, peer, packet, {}, Departure::at_once))
    return;
  join_queue(receiver, *new QueuedPacket(receiver, packet));
  main_engine.call_progress_thread();
}

void send_and_wait(const Outgoing& message, Mode mode) {
  Send send(message, mode);
  send.owner_waits = true;
  start(send);
  send.wait();
}

bool all_sends_complete() noexcept { return incomplete_sends == 0; }

}  // namespace isomer::device
