// What the device sends, through a lane or as an active message alike.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "matching/key.hpp"
#include "transport/active_message.hpp"

namespace isomer::device {

using matching::Key;

/// The longest message that travels in its packet on a node. Between nodes the model may allow
/// more.
constexpr std::size_t eager_limit = transport::max_payload;

/// A payload of this size takes no room beyond its envelope's, in a lane or while unexpected.
constexpr std::size_t inline_limit = 32;

/// The header. Its payload's size is known to the way that carries it.
struct Packet {
  enum class Kind : std::uint8_t {
    // Messages, which keep their order.
    eager,              // the payload is the data, and `token` its signature
    eager_synchronous,  // the data; the receiver returns `token` once it has matched
    rendezvous,         // the payload is an offer's announcement, and `token` the signature
    // Control.
    matched,      // returns the `token` of an eager synchronous message
    over_budget,  // asks for rendezvous
    under_budget,
    // Those of cancellation.hpp, whose `token` names a message.
    cancel,
    cancel_handled,
    discarded,
    // Those of lanes.hpp.
    lane_given,  // `token` is its offset in the giver's arena, or the payload is its `MemoryKey`
    lane_opened,
    lane_recalled,
    lane_closed,
    // Those of rdma_lane.hpp.
    lane_credit,  // `token` counts the bytes taken
    lane_rung,
  };

  /// An active message leaves out the last padding, so that more payload fits an inbox's slot.
  static constexpr std::size_t wire_size = 28;

  static Packet from_the_wire(const std::byte* start) noexcept {
    Packet packet;
    std::memcpy(static_cast<void*>(&packet), start, wire_size);
    return packet;
  }

  bool is_message() const noexcept { return kind <= Kind::rendezvous; }
  ConstBytes on_the_wire() const noexcept { return bytes_of(*this).first(wire_size); }

  Key envelope{};
  std::uint64_t token = 0;
  Kind kind = Kind::eager;
};

static_assert(offsetof(Packet, kind) < Packet::wire_size && eager_limit <= UINT16_MAX);

}  // namespace isomer::device
