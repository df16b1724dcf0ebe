// The request channel between the ranks of one node.
#pragma once

#include <algorithm>
#include <vector>

#include "rma/node/handover.hpp"
#include "rma/node/inbox.hpp"
#include "rma/node/kernel_copy.hpp"
#include "rma/node/lookout.hpp"
#include "rma/node/rhythm.hpp"
#include "rma/transport.hpp"

namespace isomer::rma {

/// What each rank keeps at the front of its arena.
struct FrontDoor {
  Doorbell doorbell;
  ProcessCard process;
  std::atomic<std::size_t> lanes_held;  // counted up by the ranks that give it one
  Inbox inbox;
};

FrontDoor& front_door(int rank) noexcept;

class NodeTransport final : public Transport {
 public:
  struct Peer {
    Ticket ticket() const noexcept { return inbox->ticket_for(awaited); }

    Inbox* inbox;
    int rank;
    Inbox::Head known_head{};
    std::uint64_t awaited = 0;  // we wait for it to have handled so many messages
    bool is_awaited = false;
    Handover handover{};
  };

  /// The arena is open.
  NodeTransport();

  bool reaches(int rank) const noexcept {
    const auto index = static_cast<unsigned>(rank - first_rank_);
    return index < peer_count_ && peers_[index].inbox != nullptr;
  }

  Peer& peer(int rank) noexcept { return peers_[static_cast<unsigned>(rank - first_rank_)]; }

  /// The fast path, for a message that fits one slot. False for a longer one, for a rank beyond
  /// this node, and if the inbox is full. `keep(ticket)` is called first, and should be quick.
  template <class Header, class Keep>
  [[gnu::always_inline]] bool try_send_short(int rank, Topic topic, const Header& header,
                                             ConstBytes payload, Keep keep) {
    const std::size_t size = size_of(header) + payload.size();
    if (!Inbox::is_inline(payload.size()) || !Inbox::is_inline(size) || !reaches(rank))
      return false;
    Peer& to = peer(rank);
    Inbox& inbox = *to.inbox;
    Inbox::Position at;
    if (!inbox.try_claim(size, to.known_head, at)) return false;
    Inbox::Slot& slot = inbox.slot(at.slot);
    keep(inbox.ticket_for(note_sending(to, slot, at)));
    std::byte* const message = slot.message.data();
    store_header(message, header);
    copy_bytes(message + size_of(header), payload.data(), payload.size());
    publish(to, slot, at, topic, size);
    return true;
  }

  /// Handles messages for a microsecond or so, and says whether `done()` came true meanwhile.
  template <class Done>
  [[gnu::always_inline]] bool watch(Done done) {
    if (!try_begin_watch()) {
      rhythm_.begin_run(Habits::Clock::now(), head_.handled);
      return false;
    }
    for (unsigned looks = lookout_.looks(); looks != 0; --looks) {
      if (const Inbox::Slot* const slot = own_.peek(head_.position())) {
        handle(*slot, lookout_.seems_far(looks));
        looks -= std::min(looks - 1, Lookout::looks_for_a_message);
      }
      if (done()) return true;
    }
    return false;
  }

  /// The fast path of `watch`, which calls no handler. Waits briefly for the next message, and
  /// takes it if `try_handle(message)` does the work of `topic`'s handler. Every message on that
  /// topic fits one slot.
  template <class TryHandle>
  [[gnu::always_inline]] bool try_take_next(Topic topic, TryHandle try_handle) {
    if (lookout_.looks() == 0 || !try_begin_watch()) return false;
    const std::uint32_t number = head_.position().slot;
    const Inbox::Slot& slot = own_.slot(number);
    // A waiter that pauses does so before its first look too.
    const bool pauses = rhythm_.pauses();
    if ((pauses || !slot.holds(number)) && !lookout_.fills_soon(slot, number, pauses)) {
      rhythm_.cut_run_short();  // so that a `watch` after this does not look as long again
      return false;
    }
    if (!try_take(slot, topic, try_handle)) return false;
    rhythm_.claim_for_reply();
    return true;
  }

  /// The same, for a message that has come already.
  template <class TryHandle>
  [[gnu::always_inline]] bool try_take_now(Topic topic, TryHandle try_handle) {
    if (!rhythm_.may_take_at_once(head_.handled)) return false;
    const Inbox::Slot* const slot = own_.peek(head_.position());
    return slot != nullptr && try_take(*slot, topic, try_handle);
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
  friend class Shortcut;

  struct Reservation {
    Peer* peer;
    Inbox::Position at;
    Topic topic;
    std::size_t size;
  };

  void pack_long(const layout::Buffer& buffer, std::size_t position, Bytes into) override {
    reserved_.peer->handover.pack(buffer, position, into);
  }

  // A header is bytes, or an object that is stored field by field. Copying a fresh object whole
  // stalls on its stores, for long enough that the reader takes the slot's line back first.
  static std::size_t size_of(ConstBytes header) noexcept { return header.size(); }
  template <class Header>
  static std::size_t size_of(const Header& /*header*/) noexcept {
    return sizeof(Header);
  }

  static void store_header(std::byte* message, ConstBytes header) noexcept {
    std::memcpy(message, header.data(), header.size());
  }
  template <class Header>
  [[gnu::always_inline]] static void store_header(std::byte* message, Header header) noexcept {
    std::memcpy(message, &header, sizeof header);
  }

  /// Comes before the slot's stores, since every store after them queues up behind the transfer of
  /// its line. Returns how many messages the other rank will have handled with this one.
  [[gnu::always_inline]] std::uint64_t note_sending(Peer& to, Inbox::Slot& slot,
                                                    Inbox::Position at) noexcept {
    rhythm_.before_sending(slot, at.slot);
    return to.awaited = to.known_head.widened(at.slot) + 1;
  }

  [[gnu::always_inline]] void publish(Peer& to, Inbox::Slot& slot, Inbox::Position at, Topic topic,
                                      std::size_t size) {
    const bool is_access = topic == Topic::access;
    const bool is_in_stream = is_access && ++accesses_since_poll_ > accesses_before_a_stream;
    Inbox::publish(slot, at, {own_rank_, static_cast<std::uint16_t>(size), topic, is_in_stream});
    rhythm_.after_sending(slot);
    await(to);
    // A put must arrive even if neither program calls the library again.
    if (is_access && !has_unread_access_) {
      has_unread_access_ = true;
      call_helper();
    }
  }

  [[gnu::always_inline]] void await(Peer& other) {
    if (!other.is_awaited) [[unlikely]] {
      start_awaiting(other);
    }
  }
  void start_awaiting(Peer& other);
  bool handle_from(const Inbox::Slot* slot);

  /// The reader takes our reply's line back if our store is late, so the prefetch `starts_early`,
  /// before the handler, only where the cores seem far apart.
  [[gnu::always_inline]] void handle(const Inbox::Slot& slot, bool starts_early) {
    if (starts_early) rhythm_.prefetch_for_reply();
    const std::size_t size = slot.cover.size;
    if (!slot.cover.is_in_stream && size <= kibibyte) __builtin_prefetch(&slot + 1);
    deliver(slot.cover.sender, slot.cover.topic, {own_.message_at(head_.position(), size), size});
    if (!starts_early) rhythm_.prefetch_for_reply();
    own_.consume(head_, size);
  }

  template <class TryHandle>
  [[gnu::always_inline]] bool try_take(const Inbox::Slot& slot, Topic topic, TryHandle try_handle) {
    __builtin_prefetch(&slot + 1);
    const std::size_t size = slot.cover.size;
    if (slot.cover.topic != topic) [[unlikely]] {
      return false;
    }
    if (!Inbox::is_inline(size)) __builtin_unreachable();  // spares `consume` its long case
    if (!try_handle({slot.message.data(), size})) [[unlikely]] {
      return false;
    }
    own_.consume(head_, size);
    return true;
  }

  [[gnu::always_inline]] bool try_begin_watch() noexcept {
    accesses_since_poll_ = 0;
    was_idle_ = true;  // the next poll, too, is for a waiter that takes messages one by one
    return rhythm_.try_begin_watch();
  }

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
  Lookout lookout_;
  Rhythm rhythm_;
  bool was_idle_ = true;
  bool has_unread_access_ = false;
};

/// The channel's transport on this node.
NodeTransport& node_transport() noexcept;

/// The same, for fast paths that hold the progress lock. Null while the channel has a backlog,
/// which they must not overtake.
extern NodeTransport* clear_node_transport;

}  // namespace isomer::rma
