#include "mpi_device/send.hpp"

#include <algorithm>
#include <atomic>
#include <vector>

#include "job/job.hpp"
#include "model/tuning.hpp"
#include "mpi_device/arrival.hpp"
#include "mpi_device/backlog.hpp"
#include "platform/races_excused.hpp"
#include "rma/counting.hpp"

namespace isomer::device {
namespace {

/// A rank that only sends must still hear of lanes and budgets, so it polls after this many bytes,
/// with each message counted as some more.
constexpr std::size_t bytes_between_polls = 256 * kibibyte;
constexpr std::size_t bytes_for_a_message = kibibyte;

struct Sending {
  std::vector<Peer*> blocked;            // the peers with queued sends
  std::atomic<bool> any_blocked{false};  // relaxed: a hint for threads without the lock
  std::size_t incomplete = 0;
  std::size_t bytes_since_poll = 0;
};
Immortal<Sending> sending;

void poll_now_and_then(std::size_t size) {
  sending->bytes_since_poll += size + bytes_for_a_message;
  if (sending->bytes_since_poll < bytes_between_polls) return;
  sending->bytes_since_poll = 0;
  const RacesExcused for_all_threads;
  poll_sources();
}

bool is_short(int rank, std::size_t size) noexcept {
  return size <= short_limit ||
         (size <= std::min(model::tuning().network_eager_limit, rma::max_network_payload) &&
          !rma::is_local(rank));
}

bool may_go_short(int rank, const Peer* peer, std::size_t size) noexcept {
  return peer != nullptr && peer->over_budget ? size <= tiny_limit : is_short(rank, size);
}

/// A short synchronous packet has no room for a stamp. Such a send waits for its match either way.
bool goes_short(const Send& send, const Peer* peer) noexcept {
  const Outgoing& message = send.message;
  if (send.offered || (send.mode == Mode::synchronous && message.stamp != 0)) return false;
  return may_go_short(message.rank, peer, message.data.size);
}

void deliver_to_self(int rank, const Packet& packet, const layout::Buffer& payload) {
  const RacesExcused for_the_receiving_thread;
  to_completion([&] {
    if (payload.is_contiguous()) return arrive(rank, packet, {payload.origin, payload.size});
    std::vector<std::byte> packed(payload.size);
    payload.pack(0, packed);
    arrive(rank, packet, packed);
  });
}

/// Sends one packet by the way that leads to `rank`, unless there is no room.
[[gnu::always_inline]] inline bool try_transmit(int rank, Peer* peer, const Packet& packet,
                                                const layout::Buffer& payload) {
  if (peer != nullptr && peer->out.is_open()) {
    if (!peer->out.has_room(payload.size)) return false;
    peer->write(packet, payload);
    if (packet.kind != Packet::Kind::short_message) peer->out.mark_urgent();
    return true;
  }
  if (rank != job::rank()) {
    return rma::try_send(rank, rma::Topic::device, bytes_of(packet), payload, 0, payload.size);
  }
  deliver_to_self(rank, packet, payload);
  return true;
}

/// A message that has left. The path of a long one is for its receiver to choose and count.
[[gnu::cold]] void count_message(const Outgoing& message, bool went_short) {
  const auto& [rank, envelope, data, stamp] = message;
  const ContextFacts facts = facts_of_context(envelope.context, 0);
  const statistics::Kind kind =
      facts.is_internal ? statistics::Kind::collective : statistics::Kind::message;
  statistics::count(kind, rank, data.size);
  statistics::count_in_group(facts.name, kind, data.size);
  if (!went_short) return;
  const Peer* const peer = state->peers.find(rank);
  const bool has_lane = peer != nullptr && peer->out.is_open();
  statistics::count(rank == job::rank() ? statistics::Path::self
                    : has_lane          ? statistics::Path::lane
                                        : rma::channel_path(rank),
                    data.size);
}

/// The protocol is chosen as late as this, so that queued sends heed the receiver's budget.
/// Once it has left, a send may be complete and gone.
[[gnu::always_inline]] inline bool try_a_protocol(Send& send, Peer* peer) {
  const auto& [rank, envelope, data, stamp] = send.message;
  if (goes_short(send, peer)) {
    Packet packet = Packet::short_of(envelope, data.size, stamp);
    if (send.mode == Mode::synchronous) {
      packet.kind = Packet::Kind::short_synchronous;
      packet.token = address_of(&send);
      return try_transmit(rank, peer, packet, data);
    }
    if (!try_transmit(rank, peer, packet, data)) return false;
    send.on_transferred();
    return true;
  }
  if (!send.offered) {
    send.offer = rma::offer(rank, data, send.owner_waits, send);
    send.offered = true;
  }
  const rma::Offer offer = send.offer;
  static_assert(sizeof offer <= tiny_limit);
  return try_transmit(rank, peer, {envelope, sizeof offer, Packet::Kind::long_message, stamp},
                      layout::Buffer::of(bytes_of(offer)));
}

[[gnu::cold]] bool try_to_leave_counted(Send& send, Peer* peer) {
  const Outgoing message = send.message;
  const bool went_short = goes_short(send, peer);
  if (!try_a_protocol(send, peer)) return false;
  count_message(message, went_short);
  return true;
}

bool try_to_leave(Send& send, Peer* peer) {
  return statistics::is_on() ? try_to_leave_counted(send, peer) : try_a_protocol(send, peer);
}

void enqueue(Send& send, Peer& peer) {
  if (peer.first_queued == nullptr) {
    sending->blocked.push_back(&peer);
    sending->any_blocked.store(true, std::memory_order_relaxed);
    peer.first_queued = &send;
    peer.update_directness();
  } else {
    peer.last_queued->next_queued = &send;
  }
  peer.last_queued = &send;
}

bool push_queue(Peer& peer) {
  std::size_t pushed = 0;
  while (peer.first_queued != nullptr && pushed < bytes_between_polls) {
    Send& send = *peer.first_queued;
    Send* const next = send.next_queued;
    const std::size_t size = send.message.data.size;
    if (!try_to_leave(send, &peer)) break;
    peer.first_queued = next;
    pushed += size + bytes_for_a_message;
  }
  return pushed != 0;
}

}  // namespace

void Send::on_transferred() {
  --sending->incomplete;
  complete();
}

void on_matched(std::uint64_t token) {
  reinterpret_cast<Send*>(token)->on_transferred();  // NOLINT(performance-no-int-to-ptr)
}

bool try_send_by_any_path(const Outgoing& message) {
  const std::size_t size = message.data.size;
  if (!is_short(message.rank, size)) return false;
  poll_now_and_then(size);
  Peer* const peer = state->peers.find(message.rank);
  if (peer != nullptr && peer->first_queued != nullptr) return false;
  const bool has_left =
      may_go_short(message.rank, peer, size) &&
      try_transmit(message.rank, peer, Packet::short_of(message.envelope, size, message.stamp),
                   message.data);
  if (statistics::is_on() && has_left) count_message(message, true);
  return has_left;
}

void start(Send& send) {
  const ProgressGuard guard;
  const int rank = send.message.rank;
  if (is_short(rank, send.message.data.size)) poll_now_and_then(send.message.data.size);
  ++sending->incomplete;
  Peer* const peer = state->peers.find(rank);
  if ((peer == nullptr || peer->first_queued == nullptr) && try_to_leave(send, peer)) return;
  enqueue(send, state->peers.find_or_add(rank));
  if (!send.owner_waits) call_helper();
}

void send_and_wait(const Outgoing& message, Mode mode) {
  Send send(message, mode);
  send.owner_waits = true;
  start(send);
  send.wait();
}

bool has_queued_sends() noexcept { return sending->any_blocked.load(std::memory_order_relaxed); }

bool push_queued_sends() {
  bool any = false;
  std::erase_if(sending->blocked, [&any](Peer* peer) {
    any |= push_queue(*peer);
    if (peer->first_queued != nullptr) return false;
    peer->update_directness();
    state->peers.tidy(*peer);
    return true;
  });
  if (sending->blocked.empty()) sending->any_blocked.store(false, std::memory_order_relaxed);
  return any;
}

bool all_sends_complete() noexcept { return sending->incomplete == 0; }

}  // namespace isomer::device
