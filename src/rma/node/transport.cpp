#include "rma/node/transport.hpp"

#include <chrono>
#include <utility>

#include "job/job.hpp"
#include "progress/wait.hpp"
#include "symmetric_heap/arena.hpp"

namespace isomer::rma {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// A flood must not keep a waiter from looking at what it waits for.
constexpr int messages_per_poll = 32;

constexpr int pauses_behind_a_stream = 64;

static_assert(sizeof(FrontDoor) <= arena::reserved_front);

constexpr auto longest_pause_of_a_reader = 2us;

/// A peer that is working through its inbox needs no ring. Its helper would only take its core.
bool reads_on_before(const NodeTransport::Peer& other, Clock::time_point deadline) noexcept {
  const Ticket next = other.inbox->ticket_for(other.known_head.handled + 1);
  while (!next.is_served()) {
    if (Clock::now() >= deadline) return false;
    relax_cpu();
  }
  return true;
}

}  // namespace

std::uint32_t Inbox::byte_count = most_bytes;

FrontDoor& front_door(int rank) noexcept { return *arena::object_at<FrontDoor>(rank, 0); }

bool is_local(int rank) noexcept { return arena::base_of(rank) != nullptr; }

void ring(int rank) noexcept { front_door(rank).doorbell.ring(); }

NodeTransport::NodeTransport()
    : own_rank_(job::rank()),
      first_rank_(job::local_ranks().front()),
      own_(front_door(own_rank_).inbox),
      // A waiter that only looked at its inbox would hold up the network's batches.
      lookout_(job::node_count() == 1 ? 3 * looks_before_polling : 0) {
  Inbox::size_ring(job::is_crowded());
  front_door(own_rank_).process = own_process_card();
  for (int rank = first_rank_; rank <= job::local_ranks().back(); ++rank) {
    peers_.push_back({is_local(rank) ? &front_door(rank).inbox : nullptr, rank});
  }
  peer_count_ = static_cast<unsigned>(peers_.size());
}

std::byte* NodeTransport::try_reserve(int rank, Topic topic, std::size_t size) {
  Peer& to = peer(rank);
  Inbox::Position at;
  if (!to.inbox->try_claim(size, to.known_head, at)) {
    to.awaited = to.known_head.widened(at.slot);
    await(to);
    return nullptr;
  }
  reserved_ = {&to, at, topic, size};
  return Inbox::is_inline(size) ? draft_.data() : to.inbox->message_at(at, size);
}

void NodeTransport::commit() {
  const auto [to, at, topic, size] = reserved_;
  Inbox::Slot& slot = to->inbox->slot(at.slot);
  note_sending(*to, slot, at);
  std::byte* const message = to->inbox->message_at(at, size);
  if (Inbox::is_inline(size)) copy_bytes(message, draft_);
  publish(*to, slot, at, topic, size);
  // The next piece's header is never streamed, and the fence behind its data would wait for it.
  if (size > kibibyte) prefetch_for_writing(message + round_up(size, cache_line));
}

bool NodeTransport::poll() {
  accesses_since_poll_ = 0;
  const Inbox::Slot* const slot = own_.peek(head_.position());
  if (slot != nullptr) return handle_from(slot);
  was_idle_ = true;
  return false;
}

[[gnu::noinline]] bool NodeTransport::handle_from(const Inbox::Slot* slot) {
  // After a pause, the first message may be all that the caller waits for, and looking for a
  // second costs a line's transfer.
  bool may_go_on = !std::exchange(was_idle_, false);
  bool is_in_stream = false;
  for (int left = messages_per_poll; slot != nullptr; slot = own_.peek(head_.position())) {
    is_in_stream = slot->cover.is_in_stream;
    handle(*slot, true);  // the handler itself may be what answers
    may_go_on |= is_in_stream;
    if (!may_go_on || --left == 0) return true;
  }
  // A reader on the heels of a stream of puts takes each line just before its writer needs it.
  if (is_in_stream && !is_crowded()) {
    for (int pause = 0; pause < pauses_behind_a_stream; ++pause) relax_cpu();
  }
  return true;
}

bool NodeTransport::may_have_work() const noexcept {
  return own_.peek(own_.head().position()) != nullptr;
}

void NodeTransport::ring_slow_peers() {
  std::erase_if(awaited_, [](Peer* other) {
    other->known_head = other->inbox->head();
    other->is_awaited = other->known_head.handled < other->awaited;
    return !other->is_awaited;
  });
  if (awaited_.empty()) return void(has_unread_access_ = false);
  const auto deadline = Clock::now() + (is_crowded() ? 0us : longest_pause_of_a_reader);
  for (const Peer* const other : awaited_) {
    if (other->rank != own_rank_ && !reads_on_before(*other, deadline)) ring(other->rank);
  }
}

void NodeTransport::start_awaiting(Peer& other) {
  other.is_awaited = true;
  awaited_.push_back(&other);
}

}  // namespace isomer::rma
