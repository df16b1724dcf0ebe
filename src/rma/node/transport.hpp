// The request channel between the ranks of one node.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "rma/node/handover.hpp"
#include "rma/node/inbox.hpp"
#include "rma/transport.hpp"

namespace isomer::rma {

/// What each rank keeps at the front of its arena.
struct FrontDoor {
  Doorbell doorbell;
  pid_t process;
  std::atomic<std::size_t> lanes_held;  // counted up by the ranks that give it one
  Inbox inbox;
};

FrontDoor& front_door(int rank) noexcept;

struct LeaveToHandlers {
  bool operator()(Topic /*topic*/, ConstBytes /*message*/) const noexcept { return false; }
};

class NodeTransport final : public Transport {
 public:
  /// The arena is open.
  NodeTransport();

  bool reaches(int rank) const noexcept {
    const auto index = static_cast<unsigned>(rank - first_rank_);
    return index < peer_count_ && peers_[index].inbox != nullptr;
  }

  /// The fast path, for a message that fits one slot. False for any other, too, and for any rank.
  [[gnu::always_inline]] bool try_send_short(const Letter& letter) {
    const auto& [rank, topic, header, payload] = letter;
    const std::size_t size = header.size() + payload.size();
    if (!Inbox::is_inline(payload.size()) || !Inbox::is_inline(size) || !reaches(rank))
      return false;
    Peer& to = peer(rank);
    Inbox::Position at;
    if (!to.inbox->try_claim(size, to.known_head, at)) return false;
    std::byte* const message = to.inbox->message_at(at, size);
    copy_bytes(message + header.size(), payload.data(), payload.size());
    std::memcpy(message, header.data(), header.size());
    publish(to, at, topic, size);
    return true;
  }

  /// Handles messages for a microsecond or so, and says whether `done()` came true meanwhile.
  /// `ends_wait(topic, message)` may do a handler's work for a short one, if that makes it true.
  template <class Done, class EndsWait>
  [[gnu::always_inline]] bool watch(Done done, EndsWait ends_wait) {
    // A run of such waits must not keep the other sources waiting.
    if (++watches_ % watches_between_polls == 0) return false;
    accesses_since_poll_ = 0;
    was_idle_ = true;  // the next poll, too, is for a waiter that takes messages one by one
    for (unsigned looks = looks_at_inbox_; looks != 0; --looks) {
      if (const Inbox::Slot* const slot = own_.peek(head_.position())) {
        const bool starts_early = looks_at_inbox_ - looks > looks_for_a_near_answer;
        if (handle(*slot, starts_early, ends_wait)) return true;
        looks -= std::min(looks - 1, looks_for_a_message);
      }
      if (done()) return true;
    }
    return false;
  }

  /// For the message that has just been sent to `rank`. No answer is needed to serve it.
  Ticket last_ticket(int rank) noexcept { return peer(rank).ticket(); }

  std::byte* try_reserve(int rank, Topic topic, std::size_t size) override;
  void commit() override;

  bool poll() override;
  bool polls_quickly() const noexcept override { return true; }
  bool may_have_work() const noexcept override;
  void ring_slow_peers() override;
  bool has_backlog() const noexcept override { return has_unread_access_; }

 private:
  struct Peer {
    Ticket ticket() const noexcept { return inbox->ticket_for(awaited); }

    Inbox* inbox;
    int rank;
    Inbox::Head known_head{};
    std::uint64_t awaited = 0;  // we wait for it to have handled so many messages
    bool is_awaited = false;
    Handover handover{};
  };

  struct Reservation {
    Peer* peer;
    Inbox::Position at;
    Topic topic;
    std::size_t size;
  };

  void pack_long(const layout::Buffer& buffer, std::size_t position, Bytes into) override {
    reserved_.peer->handover.pack(buffer, position, into);
  }

  Peer& peer(int rank) noexcept { return peers_[static_cast<unsigned>(rank - first_rank_)]; }

  [[gnu::always_inline]] void publish(Peer& to, Inbox::Position at, Topic topic, std::size_t size) {
    const bool is_access = topic == Topic::access;
    to.inbox->publish(at, own_rank_, topic, size,
                      is_access && ++accesses_since_poll_ > accesses_before_a_stream);
    likely_slot_ = to.inbox->slot_after(at);
    await(to, at.slot + 1);
    // A put must arrive even if neither program calls the library again.
    if (is_access && !has_unread_access_) {
      has_unread_access_ = true;
      call_helper();
    }
  }

  [[gnu::always_inline]] void await(Peer& other, std::uint32_t slots) {
    other.awaited = other.known_head.widened(slots);
    if (!other.is_awaited) [[unlikely]] {
      start_awaiting(other);
    }
  }
  void start_awaiting(Peer& other);
  bool handle_from(const Inbox::Slot* slot);

  /// A message often begets one to whom we last wrote, and taking that line from its reader can
  /// overlap all that comes before our store. But the reader takes it back if that store is late,
  /// so it `starts_early`, before the handler, only where the cores seem far apart.
  template <class EndsWait = LeaveToHandlers>
  [[gnu::always_inline]] bool handle(const Inbox::Slot& slot, bool starts_early,
                                     EndsWait ends_wait = {}) {
    if (starts_early) claim_likely_slot();
    const std::size_t size = slot.size;
    if (!slot.is_in_stream && size <= kibibyte)
      __builtin_prefetch(own_.slot_after(head_.position()));
    const bool is_over =
        Inbox::is_inline(size) && ends_wait(slot.topic, {slot.message.data(), size});
    if (!is_over) deliver(slot.sender, slot.topic, {own_.message_at(head_.position(), size), size});
    if (!starts_early) claim_likely_slot();
    own_.consume(head_, size);
    return is_over;
  }

  void claim_likely_slot() noexcept {
    if (likely_slot_ != nullptr) prefetch_for_writing(std::exchange(likely_slot_, nullptr));
  }

  static constexpr unsigned looks_for_a_near_answer = 1500;
  static constexpr unsigned watches_between_polls = 64;
  static constexpr unsigned looks_for_a_message = 64;
  static constexpr std::size_t accesses_before_a_stream = 8;

  int own_rank_;
  int first_rank_;
  Inbox& own_;
  Inbox::Head head_{};
  std::vector<Peer> peers_;  // by rank, from the node's first
  unsigned peer_count_ = 0;
  std::vector<Peer*> awaited_;
  Reservation reserved_{};
  Inbox::Short draft_{};  // packing may be slow, and a slot's stores must come together
  std::size_t accesses_since_poll_ = 0;
  const Inbox::Slot* likely_slot_ = nullptr;
  unsigned looks_at_inbox_;
  unsigned watches_ = 0;
  bool was_idle_ = true;
  bool has_unread_access_ = false;
};

/// The channel's transport on this node, for fast paths that hold the progress lock. Null while
/// the channel has a backlog, which they must not overtake.
extern NodeTransport* clear_node_transport;

}  // namespace isomer::rma
