#include "mpi_device/receive.hpp"

#include "mpi_device/claimed.hpp"

namespace isomer::device {
namespace {

/// A microsecond or a few, which covers a round trip between distant cores.
constexpr unsigned looks_at_lane = 2048;

/// A packet that takes longer comes from a far core, or was not prompt.
constexpr unsigned looks_for_a_near_packet = 250;

/// A run of receives that watch one lane must not keep everything else waiting, so now and then
/// one is posted, and polls as any wait does.
constexpr unsigned receives_between_polls = 64;

/// Whether the next message that fits `pattern` is sure to be this receive's.
[[gnu::always_inline]] inline bool is_first_in_line(const Key& pattern) {
  if (state->unexpected.find(pattern) != nullptr) return false;
  return state->posted.empty() ||
         (pattern.tag != matching::any_tag && state->posted.find(pattern) == nullptr);
}

[[gnu::always_inline]] inline bool packet_comes_soon(Peer& peer, std::size_t room) noexcept {
  const LaneReader& lane = *peer.in;
  const Slot& slot = lane.slot();
  const std::uint8_t lap = lap_of(lane.taken());
  unsigned looks = 0;
  const auto has_come = [&] {
    // Acquire: the packet was written before its signal.
    if (slot.lap.load(std::memory_order_acquire) == lap) return true;
    peer.out.claim_next_payload();
    if (room > inline_limit && ++looks > looks_for_a_near_packet) lane.prefetch_payload();
    return false;
  };
  // Other threads may need the lock that we hold.
  const bool is_alone = !calls_are_concurrent() || main_engine.lock.favours_this_thread();
  return watch(has_come, is_alone && looks_before_polling != 0 ? looks_at_lane : 1);
}

/// Takes an eager message straight from its sender's lane, with no receive posted. All that can be
/// decided beforehand is, so that little is left to do when the packet comes.
[[gnu::always_inline]] inline bool try_receive_from_lane(ProcessId sender, const Key& pattern,
                                                         const layout::Buffer& into, Match& match) {
  const ProgressGuard guard;
  if (++state->receives_without_poll == receives_between_polls) [[unlikely]] {
    state->receives_without_poll = 0;
    return false;
  }
  Peer* const peer = state->peers.find(sender);
  if (peer == nullptr || !peer->in->is_open() || !is_first_in_line(pattern) ||
      !packet_comes_soon(*peer, into.size)) {
    return false;
  }
  const Slot& slot = peer->in->slot();
  const Key& envelope = slot.header.envelope;
  if (slot.kind != Packet::Kind::eager || !pattern.matches(envelope) || slot.size > into.size)
      [[unlikely]] {
    return false;
  }
  match = {envelope.source, envelope.tag, slot.size};
  transport::read_written(into, 0, peer->in->payload(slot));
  peer->out.add_credit(slot.credit);
  peer->in->advance(match.size);
  return true;
}

[[gnu::noinline]] Match post_and_wait(const Key& pattern, const layout::Buffer& into) {
  Receive receive(pattern, into);
  start(receive);
  receive.wait();
  return receive.match;
}

}  // namespace

void start(Receive& receive) {
  const ProgressGuard guard;
  start_locked(receive);
}

Match receive_and_wait(ProcessId sender, const Key& pattern, const layout::Buffer& into) {
  send_held_messages();
  Match match{};
  if (try_receive_from_lane(sender, pattern, into, match)) [[likely]] {
    return match;
  }
  return post_and_wait(pattern, into);
}

void cancel(Receive& receive) {
  const ProgressGuard guard;
  if (receive.stage != Receive::Stage::posted) return;
  state->posted.remove(receive);
  receive.stage = Receive::Stage::cancelled;
  receive.complete();
}

void describe_posted(matching::ContextId context, Awaited& awaited) {
  const ProgressGuard guard;
  for (const matching::Posted* const receive : state->posted.list()) {
    if (receive->key.context == context) return describe_receive(receive->key, awaited);
  }
}

std::optional<Match> peek(const Key& pattern) {
  const ProgressGuard guard;
  const auto* const message = static_cast<Message*>(state->unexpected.find(pattern));
  return message != nullptr ? std::optional(message->match()) : std::nullopt;
}

Message* claim(const Key& pattern) {
  const ProgressGuard guard;
  auto* const message = static_cast<Message*>(state->unexpected.find(pattern));
  if (message == nullptr) return nullptr;
  note_claimed(*message);
  state->unexpected.remove(*message);
  return message;
}

void start(Receive& receive, Message& claimed) {
  const ProgressGuard guard;
  deliver_claimed(receive, claimed);
}

}  // namespace isomer::device
