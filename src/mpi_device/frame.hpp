// A packet as one RDMA write, whose bytes may land in any order.
//
// No flag at its end can tell that such a write is whole. So every byte speaks for itself: the
// receiver's ring is zero where it is free, and a *frame* has no zero byte. To that end it is cut
// into blocks of at most 254 bytes. Some byte from 1 to 255 is missing from each. That one, the
// *mask*, is sent first, and the others are sent XORed with it.
//
//     mark | mask, header | mask, up to 254 bytes of payload | mask, ...
//
// The header gives the payload's size. The mark is only there for the polling policies to watch.
#pragma once

#include <optional>

#include "layout/buffer.hpp"
#include "mpi_device/packet.hpp"

namespace isomer::device::frame {

constexpr std::uint8_t mark = 1;

struct Header {
  Packet packet;
  std::uint16_t payload_size;
};

constexpr std::size_t longest_block = 254;
constexpr std::size_t header_size = Packet::wire_size + sizeof Header::payload_size;

constexpr std::size_t size_for(std::size_t payload) noexcept {
  return 2 + header_size + payload + (payload + longest_block - 1) / longest_block;
}

/// `into` has `size_for` the payload.
void encode(Bytes into, const Packet& packet, const layout::Buffer& payload);

/// Nothing until all of the header has landed.
std::optional<Header> try_decode_header(const std::byte* start) noexcept;

/// False until all of the frame has landed. `payload` has the size that its header gives.
bool try_decode_payload(const std::byte* start, Bytes payload) noexcept;

}  // namespace isomer::device::frame
