// A lane: one sender's ring of packets in a receiver's arena. With a single writer it needs no
// atomic instruction, so it is quicker than the inbox that all senders share.
//
// To send is a put-with-signal: the sender puts the packet in the next slot, with any longer
// payload in a ring of bytes beside, and then sets the slot's signal to the number of its lap. The
// receiver polls the signal of its next slot. Room comes back as *credit*, a count of the packets
// taken. That rides on each packet of the lane that runs the other way, and is written out at every
// half lap.
//
//                  taken                      sent          taken + slots
//                    v                         v                  v
//     slots    | - | 1:packet | 1:packet | 0:- | 0:- | ...      |
//                                 |
//     bytes    | ------- | its payload | ------------------------ |
//
// tests/models/lane.pml is a model of it.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "layout/buffer.hpp"
#include "mpi_device/packet.hpp"
#include "platform/cpu.hpp"
#include "polling/policy.hpp"
#include "progress/neighbours.hpp"
#include "rma/one_sided.hpp"

namespace isomer::device {

constexpr std::uint32_t lane_slots = 256;
constexpr std::uint32_t lane_bytes = 128 * kibibyte;

// Credit comes back at half, so the other half must hold any one payload.
static_assert(eager_limit <= lane_bytes / 2);

/// Only the sender writes a slot. Counts of packets, laps and bytes wrap around.
struct alignas(cache_line) Slot {
  struct Header {
    Key envelope;
    std::uint64_t token;
  };

  Packet packet() const noexcept { return {header.envelope, header.token, kind}; }

  std::atomic<std::uint8_t> lap;  // the signal, which is written last
  Packet::Kind kind;
  std::uint16_t size;    // of the payload
  std::uint32_t credit;  // packets taken from the lane that runs the other way
  Header header;
  std::array<std::byte, inline_limit> payload;
};
static_assert(sizeof(Slot) == cache_line);

/// The signal of the packet that has `count` before it.
constexpr std::uint8_t lap_of(std::uint32_t count) noexcept {
  return static_cast<std::uint8_t>(count / lane_slots + 1);
}

/// All zeros is its first state.
struct LaneMemory {
  /// Packets taken, written when half of the lane has been: a sender with a full lane polls it.
  alignas(false_sharing_range) std::atomic<std::uint32_t> credit;
  /// The same count, always current: a sender reads it only before it rings.
  alignas(false_sharing_range) std::atomic<std::uint32_t> taken;
  /// Where in the receiver's arena the sender must set its ready bit, or 0. Set before the lane is
  /// given.
  alignas(false_sharing_range) std::size_t ready_bits_offset;
  /// The sender's own count of bytes as it filled each slot. It is kept here so that a rank which
  /// many others give a lane does not grow by that much for each.
  std::array<std::uint32_t, lane_slots> bytes_before;
  alignas(false_sharing_range) std::array<Slot, lane_slots> slots;
  /// Payloads that are not inline, in whole lines. One that starts near the end runs on past it.
  std::array<std::byte, lane_bytes + eager_limit> bytes;
};

constexpr std::uint32_t lane_bytes_for(std::size_t payload) noexcept {
  return static_cast<std::uint32_t>(round_up(payload, cache_line));
}

/// The sender's end. It has no room until it is opened.
class LaneWriter {
 public:
  void open(LaneMemory& memory, ProcessId receiver, Doorbell& doorbell) noexcept {
    memory_ = &memory;
    doorbell_ = &doorbell;
    receiver_ = receiver;
    limit_ = lane_slots;
  }
  bool is_open() const noexcept { return memory_ != nullptr; }

  bool has_slot() const noexcept { return sent_ != limit_; }

  /// Looks for fresh credit if need be. The lane is open.
  bool has_room(std::size_t payload) noexcept {
    if (fits_known_room(payload)) return true;
    // Acquire: the receiver has read what we are about to overwrite.
    add_credit(memory_->credit.load(std::memory_order_acquire));
    return fits_known_room(payload);
  }

  /// There is room. The stores to the slot come last and together, since its line is being polled.
  [[gnu::always_inline]] void write(const Packet& packet, const layout::Buffer& payload,
                                    std::uint32_t credit) noexcept {
    const std::uint32_t index = sent_ % lane_slots;
    const std::uint8_t lap = lap_of(sent_);
    const std::uint32_t sequence = ++sent_;
    Slot& slot = memory_->slots[index];
    const std::uint32_t free_slots = limit_ - sequence;
    const bool is_in_burst = free_slots < lane_slots - 1;
    if (is_in_burst && index % lines_taken_together == 0) claim_slots_after(slot, free_slots);
    memory_->bytes_before[index] = bytes_sent_;
    if (payload.size <= inline_limit) {
      rma::put_for(receiver_, {slot.payload.data()}, payload);
    } else {
      rma::put_for(receiver_, {next_payload()}, payload);
      bytes_sent_ += lane_bytes_for(payload.size);
    }
    slot.kind = packet.kind;
    slot.size = static_cast<std::uint16_t>(payload.size);
    slot.credit = credit;
    rma::put_signal(slot.header, {packet.envelope, packet.token}, slot.lap, lap);
    wake_receiver();
    if (payload.size > inline_limit) prefetch_next_payload(payload.size);
    // In a burst, stores would otherwise queue up behind one line's transfer after another.
    if (is_in_burst) {
      prefetch_for_writing(&memory_->slots[(sequence + slots_claimed_ahead) % lane_slots]);
    }
  }

  [[gnu::always_inline]] void wake_receiver() const noexcept { doorbell_->wake_if_wanted(); }

  /// For a sender that has nothing to do but wait: makes sure of what `prefetch_next_payload` has
  /// asked for, by stores.
  [[gnu::always_inline]] void claim_next_payload() noexcept {
    const std::size_t size = std::exchange(unclaimed_, 0);
    if (size == 0 ||
        (size >= transport::shortest_streamed &&
         (overwrites_without_fetching() || transport::streams_to(receiver_))) ||
        !fits_known_room(size))
      return;
    std::byte* const start = next_payload();
    for (std::size_t at = 0; at < size; at += cache_line) start[at] = {};
  }

  /// Credit comes by several ways, so it may be older than what is known.
  [[gnu::always_inline]] void add_credit(std::uint32_t taken) noexcept {
    const std::uint32_t limit = taken + lane_slots;
    if (is_open() && static_cast<std::int32_t>(limit - limit_) > 0) limit_ = limit;
  }

  /// This rank may come to wait for the receiver to take the last packet written.
  void mark_urgent() noexcept {
    urgent_ = true;
    last_urgent_ = sent_;
  }

  bool has_urgent_packet() noexcept {
    if (!urgent_) return false;
    // Relaxed: it only decides whether to ring. The packet is in the lane if it lies between the
    // two counts.
    const std::uint32_t taken = memory_->taken.load(std::memory_order_relaxed);
    urgent_ = sent_ - last_urgent_ < sent_ - taken;
    return urgent_;
  }

 private:
  static constexpr std::uint32_t slots_claimed_ahead = 8;

  /// The receiver reads a free slot's credit only once it has been written again.
  [[gnu::always_inline]] static void claim_slots_after(Slot& slot,
                                                       std::uint32_t free_slots) noexcept {
    static_assert(lane_slots % lines_taken_together == 0);
    if (free_slots < lines_taken_together) return;
#pragma GCC unroll 4
    for (unsigned ahead = 1; ahead < lines_taken_together; ++ahead) (&slot + ahead)->credit = 0;
  }

  /// The next payload is likely to be as long as the last. Its lines are taken from the receiver's
  /// cache meanwhile, unless they may be streamed.
  [[gnu::always_inline]] void prefetch_next_payload(std::size_t size) noexcept {
    unclaimed_ = static_cast<std::uint32_t>(size);
    if (size >= transport::shortest_streamed) return;
    std::byte* const start = next_payload();
    for (std::size_t at = 0; at < size; at += cache_line) prefetch_for_writing(start + at);
  }

  std::byte* next_payload() const noexcept { return &memory_->bytes[bytes_sent_ % lane_bytes]; }

  bool fits_known_room(std::size_t payload) const noexcept {
    if (!has_slot()) return false;
    if (payload <= inline_limit || limit_ - sent_ == lane_slots) return true;
    const std::uint32_t in_use = bytes_sent_ - memory_->bytes_before[limit_ % lane_slots];
    return in_use + lane_bytes_for(payload) <= lane_bytes;
  }

  LaneMemory* memory_ = nullptr;
  Doorbell* doorbell_ = nullptr;  // the receiver's
  std::uint32_t sent_ = 0;
  std::uint32_t limit_ = 0;  // packets known to be taken, plus the slots
  std::uint32_t bytes_sent_ = 0;
  std::uint32_t unclaimed_ = 0;  // the likely size of the next payload, until it is claimed
  std::uint32_t last_urgent_ = 0;
  bool urgent_ = false;
  ProcessId receiver_ = 0;
};

/// The receiver's end.
class LaneReader : public polling::Lane {
 public:
  void open(LaneMemory& memory) noexcept {
    memory_ = &memory;
    signal.store(&memory.slots[0].lap, std::memory_order_relaxed);
  }
  bool is_open() const noexcept { return memory_ != nullptr; }

  /// Its sender has stopped, and all its packets have been taken. Makes it as good as new.
  void close() noexcept {
    signal.store(&never_set, std::memory_order_relaxed);
    awaited.store(lap_of(0), std::memory_order_relaxed);
    // Relaxed: the message that gives the lane to its next sender releases these.
    for (Slot& slot : memory_->slots) slot.lap.store(0, std::memory_order_relaxed);
    memory_->credit.store(0, std::memory_order_relaxed);
    memory_->taken.store(0, std::memory_order_relaxed);
    memory_ = nullptr;
    taken_ = bytes_taken_ = bytes_credited_ = last_payload_ = 0;
  }

  std::uint32_t taken() const noexcept { return taken_; }

  /// The next slot, whose contents count once `has_packet` says so.
  const Slot& slot() const noexcept {
    static_assert(offsetof(Slot, lap) == 0);
    return *reinterpret_cast<const Slot*>(signal.load(std::memory_order_relaxed));
  }

  [[gnu::always_inline]] ConstBytes payload(const Slot& next) const noexcept {
    const std::size_t size = next.size;
    if (size <= inline_limit) return {next.payload.data(), size};
    return {&memory_->bytes[bytes_taken_ % lane_bytes], size};
  }

  /// While waiting for a packet: lets a payload as long as the last travel alongside the slot. That
  /// undoes the sender's claim, so it pays only for a few lines, between far cores.
  [[gnu::always_inline]] void prefetch_payload() const noexcept {
    if (last_payload_ > longest_prefetched) return;
    const std::byte* const start = &memory_->bytes[bytes_taken_ % lane_bytes];
    for (std::size_t at = 0; at < last_payload_; at += cache_line) __builtin_prefetch(start + at);
  }

  /// Gives up the next slot and its payload of `size` bytes.
  [[gnu::always_inline]] void advance(std::size_t size) noexcept {
    const std::uint32_t count = ++taken_;
    awaited.store(lap_of(count), std::memory_order_relaxed);
    signal.store(&memory_->slots[count % lane_slots].lap, std::memory_order_relaxed);
    memory_->taken.store(count, std::memory_order_relaxed);
    if (size > inline_limit) {
      last_payload_ = lane_bytes_for(size);
      bytes_taken_ += last_payload_;
      if (bytes_taken_ - bytes_credited_ >= lane_bytes / 2) return give_credit(count);
    }
    if (count % (lane_slots / 2) == 0) give_credit(count);
  }

 private:
  static constexpr std::size_t longest_prefetched = 8 * cache_line;

  void give_credit(std::uint32_t count) noexcept {
    bytes_credited_ = bytes_taken_;
    rma::signal(memory_->credit, count);  // we have read what the sender may now overwrite
    wake_watchers();
  }

  LaneMemory* memory_ = nullptr;
  std::uint32_t taken_ = 0;
  std::uint32_t bytes_taken_ = 0;
  std::uint32_t bytes_credited_ = 0;
  std::uint32_t last_payload_ = 0;  // of those that were not inline
};

}  // namespace isomer::device
