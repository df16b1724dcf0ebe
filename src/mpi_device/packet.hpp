// What the device sends, through a lane or through the request channel alike.
#pragma once

#include <cstddef>
#include <cstdint>

#include "matching/key.hpp"
#include "rma/channel.hpp"

namespace isomer::device {

using matching::Key;

/// The longest message that travels in its packet on a node. Between nodes the model may allow
/// more.
constexpr std::size_t short_limit = rma::max_payload;

/// A payload of this size takes no room beyond its envelope's, in a lane or while unexpected.
constexpr std::size_t tiny_limit = 32;

/// The header. In a lane, `size` bytes of payload go with it; the channel knows its own sizes.
struct Packet {
  enum class Kind : std::uint16_t {
    // Messages, which keep their order.
    short_message,      // the payload is the data, and `token` the stamp
    short_synchronous,  // the data; the receiver returns `token` once it has matched
    long_message,       // the payload is an `rma::Offer`, and `token` the stamp
    // Control.
    matched,      // returns the `token` of a short synchronous message
    lane_given,   // `token` is the lane's offset in the giver's arena
    lane_opened,  // follows the sender's last message through the channel
    over_budget,  // asks for the long protocol
    under_budget,
  };

  Key envelope{};
  std::uint16_t size = 0;
  Kind kind = Kind::short_message;
  std::uint64_t token = 0;

  static Packet short_of(const Key& envelope, std::size_t size, std::uint64_t stamp = 0) noexcept {
    return {envelope, static_cast<std::uint16_t>(size), Kind::short_message, stamp};
  }
};

static_assert(short_limit <= UINT16_MAX && sizeof(Packet) <= rma::max_header);

}  // namespace isomer::device
