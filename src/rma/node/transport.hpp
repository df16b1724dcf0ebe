// The request channel between the ranks of one node.
#pragma once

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
    if (!Inbox::is_inline(size) || !reaches(rank)) return false;
    Peer& to = peer(rank);
    Inbox::Position at;
    if (!to.inbox->try_claim(size, to.known_head, at)) return false;
    std::byte* const message = to.inbox->message_at(at, size);
    copy_bytes(message + header.size(), payload);
    std::memcpy(message, header.data(), header.size());
    publish(to, at, topic, size);
    return true;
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
  bool was_idle_ = true;
  bool has_unread_access_ = false;
};

/// The channel's transport on this node, for fast paths that hold the progress lock. Null while
/// the channel has a backlog, which they must not overtake.
extern NodeTransport* clear_node_transport;

}  // namespace isomer::rma
