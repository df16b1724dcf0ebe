#include "mpi_device/frame.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>

#include "util/small_array.hpp"

namespace isomer::device::frame {
namespace {

constexpr std::size_t payload_start = size_for(0);

/// The search starts at a byte that is rare in numbers and text. Random data takes three tries.
std::byte mask_for(ConstBytes block) noexcept {
  int mask = 0xa5;
  while (std::memchr(block.data(), mask, block.size()) != nullptr) mask = mask % UINT8_MAX + 1;
  return static_cast<std::byte>(mask);
}

void apply_mask(std::byte* to, ConstBytes from, std::byte mask) noexcept {
  std::ranges::transform(from, to, [mask](std::byte byte) { return byte ^ mask; });
}

void encode_blocks(std::byte* to, ConstBytes data) noexcept {
  for (; !data.empty(); to += 1 + longest_block) {
    const ConstBytes block = data.first(std::min(data.size(), longest_block));
    *to = mask_for(block);
    apply_mask(to + 1, block, *to);
    data = data.subspan(block.size());
  }
}

void decode_blocks(Bytes data, const std::byte* from) noexcept {
  for (; !data.empty(); from += 1 + longest_block) {
    const std::size_t size = std::min(data.size(), longest_block);
    apply_mask(data.data(), {from + 1, size}, *from);
    data = data.subspan(size);
  }
}

bool has_landed(const std::byte* start, std::size_t size) noexcept {
  const bool has_no_zero = std::memchr(start, 0, size) == nullptr;
  // Acquire: a card writes these bytes, so they must be read again after this look, and not before.
  std::atomic_thread_fence(std::memory_order_acquire);
  return has_no_zero;
}

}  // namespace

void encode(Bytes into, const Packet& packet, const layout::Buffer& payload) {
  std::array<std::byte, header_size> header;
  copy_bytes(header.data(), packet.on_the_wire());
  copy_bytes(&header[Packet::wire_size], bytes_of(static_cast<std::uint16_t>(payload.size)));
  into[0] = std::byte{mark};
  encode_blocks(&into[1], header);
  std::byte* const blocks = into.data() + payload_start;
  if (payload.is_contiguous()) return encode_blocks(blocks, {payload.origin, payload.size});
  const Scratch packed(payload.size);
  payload.pack(0, packed.bytes());
  encode_blocks(blocks, packed.bytes());
}

std::optional<Header> try_decode_header(const std::byte* start) noexcept {
  if (!has_landed(start, payload_start)) return std::nullopt;
  std::array<std::byte, header_size> header;
  decode_blocks(header, start + 1);
  return Header{Packet::from_the_wire(header.data()),
                load_unaligned<std::uint16_t>(&header[Packet::wire_size])};
}

bool try_decode_payload(const std::byte* start, Bytes payload) noexcept {
  if (!has_landed(start + payload_start, size_for(payload.size()) - payload_start)) return false;
  decode_blocks(payload, start + payload_start);
  return true;
}

}  // namespace isomer::device::frame
