// The inbox: the queue through which all processes on a node send to one endpoint. Its size does
// not depend on their number. It lies in shared memory, and all zeros is its first state.
//
// It is a ring of slots, each one cache line, beside a ring of bytes for messages that do not fit
// their slot. A sender claims room in both with one compare-and-swap on the tail, so the two rings
// keep the same order. It fills what it has claimed, and then writes the slot's sequence number.
// The owner watches the slot at its head, handles the message, and counts it. That count gives
// senders their room back, and tells them that a message has had its effect.
//
//                 head                                 tail
//                  v                                    v
//     slots  | - | A:ready | B:being filled | C:ready | - | - |
//                    |                         |
//     bytes  | ----- | A's payload | C's payload | ---------- |
//
// tests/models/inbox.pml is a model of it.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <new>

#include "platform/cpu.hpp"
#include "transport/active_message.hpp"

namespace isomer::transport {

class Inbox {
 public:
  /// Counts of slots and bytes since the start. They wrap around.
  struct Position {
    std::uint32_t slot = 0;
    std::uint32_t byte = 0;
  };

  /// How far the owner has read. Its count of messages never wraps, so senders can wait for it.
  struct Head {
    std::uint64_t handled = 0;
    std::uint32_t byte = 0;
    std::uint32_t ring_size = 0;  // so a sender that has yet to read it finds no room

    Position position() const noexcept { return {static_cast<std::uint32_t>(handled), byte}; }

    /// The whole count for one of the slots that follow.
    std::uint64_t widened(std::uint32_t slots) const noexcept {
      return handled + (slots - position().slot);
    }
  };

  /// A message of up to this size lies in its slot.
  static constexpr std::size_t inline_size = 52;

  /// What a slot says about its message. It is one word, so that it takes one store.
  struct Header {
    ProcessId sender;
    std::uint16_t size;
    HandlerId handler;
    std::uint8_t senders_endpoint;
  };

  struct alignas(cache_line) Slot {
    Header header;
    std::atomic<std::uint32_t> sequence;  // its position's count of slots, plus 1, once written
    std::array<std::byte, inline_size> message;
  };
  static_assert(sizeof(Slot) == cache_line && max_header + max_payload <= UINT16_MAX);

  /// By the owner, before it reads. Until then only short messages find room. Between cores, a line
  /// should have left its reader's cache before it is written again; for ranks that share a core it
  /// should still be there.
  void size_ring(bool ranks_share_cores) noexcept {
    ring_size_.store(ranks_share_cores ? most_bytes / 4 : most_bytes, std::memory_order_relaxed);
  }

  /// Claims room for a message, unless the inbox is full. Either way `at` is where the next message
  /// goes. `known_head` is the sender's own, possibly stale, copy of `head()`.
  [[gnu::always_inline]] bool try_claim(std::size_t size, Head& known_head, Position& at) noexcept {
    // Relaxed: a claim hands over no data. That is done by the head and by the sequence words.
    Tail tail = tail_.load(std::memory_order_relaxed);
    do {
      at = position_of(tail);
      if (!has_room(known_head, at, size)) [[unlikely]] {
        known_head = head();
        tail = tail_.load(std::memory_order_relaxed);
        at = position_of(tail);
        if (!has_room(known_head, at, size)) return false;
      }
    } while (!tail_.compare_exchange_weak(tail, after(tail, size), std::memory_order_relaxed));
    return true;
  }

  /// `launder` keeps the compiler from working the address out again for each member.
  Slot& slot(std::uint32_t number) noexcept { return *std::launder(&slots_[number % slot_count]); }

  std::byte* message_at(Position at, std::size_t size, const Head& head) noexcept {
    return is_inline(size) ? slot(at.slot).message.data()
                           : bytes_.data() + (at.byte & (head.ring_size - 1));
  }

  static bool is_inline(std::size_t size) noexcept { return size <= inline_size; }

  /// The owner is polling the slot and takes its line back after any pause, so this follows the
  /// stores of a short message closely.
  [[gnu::always_inline]] static void publish(Slot& claimed, Position at, Header header) noexcept {
    std::memcpy(&claimed.header, &header, sizeof header);
    // Release: the owner reads the message once it sees this.
    claimed.sequence.store(at.slot + 1, std::memory_order_release);
    // Each claim waits for the stores before it, and would otherwise wait for a line's transfer.
    prefetch_for_writing(&claimed + slots_fetched_ahead);
  }

  /// The slot at `at`, if its message is complete.
  const Slot* peek(Position at) const noexcept {
    const Slot& next = slots_[at.slot % slot_count];
    // Acquire: pairs with `publish`.
    return next.sequence.load(std::memory_order_acquire) == at.slot + 1 ? &next : nullptr;
  }

  /// Frees the message at `head`, and moves that on. Release: we have finished reading, and the
  /// message has had its effect.
  [[gnu::always_inline]] void consume(Head& head, std::size_t size) noexcept {
    if (!is_inline(size)) {
      head.byte += bytes_for(size);
      bytes_freed_.store(head.byte, std::memory_order_release);
    }
    handled_.set(++head.handled);
  }

  /// Acquire: pairs with `consume`, before the room is written again. The two counts need not be
  /// of one moment, since an old one only understates the room.
  Head head() const noexcept {
    return {handled_.value(), bytes_freed_.load(std::memory_order_acquire),
            ring_size_.load(std::memory_order_relaxed)};
  }

  /// For the owner: whether no sender has claimed room that it has yet to read.
  bool is_empty() const noexcept { return position_of(tail_).slot == head().position().slot; }

  const Counter& handled() const noexcept { return handled_; }

 private:
  static constexpr std::uint32_t slot_count = 1024;
  static constexpr std::uint32_t slots_fetched_ahead = 6;

  static constexpr std::uint32_t most_bytes = mebibyte;

  /// A position in one word. Its slots are the upper half, so one addition counts a short message.
  using Tail = std::uint64_t;
  static_assert(std::atomic<Tail>::is_always_lock_free);
  static constexpr Tail one_slot = Tail{1} << 32;

  static Position position_of(Tail tail) noexcept {
    return {static_cast<std::uint32_t>(tail / one_slot), static_cast<std::uint32_t>(tail)};
  }

  static std::uint32_t bytes_for(std::size_t size) noexcept {
    return static_cast<std::uint32_t>(round_up(size, cache_line));
  }

  [[gnu::always_inline]] static Tail after(Tail tail, std::size_t size) noexcept {
    if (is_inline(size)) return tail + one_slot;
    const Position at = position_of(tail);
    return (at.slot + 1) * one_slot + (at.byte + bytes_for(size));
  }

  [[gnu::always_inline]] static bool has_room(const Head& head, Position at,
                                              std::size_t size) noexcept {
    return at.slot - head.position().slot < slot_count &&
           (is_inline(size) || at.byte + bytes_for(size) - head.byte <= head.ring_size);
  }

  alignas(false_sharing_range) std::atomic<Tail> tail_;
  alignas(false_sharing_range) Counter handled_;
  std::atomic<std::uint32_t> bytes_freed_;
  std::atomic<std::uint32_t> ring_size_;

  /// The spare ones hold no message. Fetching them ahead is cheaper than to wrap around each time.
  alignas(false_sharing_range) std::array<Slot, slot_count + slots_fetched_ahead> slots_;

  /// A message is never split: the one that crosses the ring's end runs on into the spare bytes.
  std::array<std::byte, most_bytes + max_header + max_payload> bytes_;
};

}  // namespace isomer::transport
