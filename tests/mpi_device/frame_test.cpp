#include "mpi_device/frame.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

namespace isomer::device::frame {
namespace {

using ByteVector = std::vector<std::byte>;

const Packet sample_packet{{7, 3, 0}, 0x00ff00a5, Packet::Kind::eager_synchronous};

ByteVector frame_of(const ByteVector& payload) {
  ByteVector encoded(size_for(payload.size()));
  encode(encoded, sample_packet, layout::Buffer::of(payload));
  return encoded;
}

/// Zeros, the first mask that is tried, every byte in turn, and noise.
std::vector<ByteVector> payloads_of(std::size_t size, std::mt19937& random) {
  std::vector all(4, ByteVector(size));
  for (std::size_t at = 0; at < size; ++at) {
    all[1][at] = std::byte{0xa5};
    all[2][at] = static_cast<std::byte>(0xa5 + at % longest_block);
    all[3][at] = static_cast<std::byte>(random());
  }
  return all;
}

TEST(Frame, IsTakenOnlyWhenItsLastByteHasLandedInWhateverOrder) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the test is to repeat
  for (const std::size_t size : {0, 1, 8, 253, 254, 255, 508, 509, 1000}) {
    for (const ByteVector& payload : payloads_of(size, random)) {
      const ByteVector sent = frame_of(payload);
      std::vector<std::size_t> order(sent.size());
      std::iota(order.begin(), order.end(), 0);
      std::shuffle(order.begin(), order.end(), random);

      ByteVector ring(sent.size());
      ByteVector got(size);
      for (const std::size_t at : order) {
        ASSERT_FALSE(try_decode_header(ring.data()) && try_decode_payload(ring.data(), got))
            << size;
        ring[at] = sent[at];
      }
      const Header header = try_decode_header(ring.data()).value_or(Header{});
      EXPECT_EQ(header.payload_size, size);
      EXPECT_TRUE(std::ranges::equal(header.packet.on_the_wire().first(25),
                                     sample_packet.on_the_wire().first(25)));
      ASSERT_TRUE(try_decode_payload(ring.data(), got));
      EXPECT_EQ(got, payload);
    }
  }
}

TEST(Frame, OfTheLongestPayloadHasNoZeroAndLittleOverhead) {
  std::mt19937 random(2);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  for (const ByteVector& payload : payloads_of(eager_limit, random)) {
    const ByteVector sent = frame_of(payload);
    EXPECT_EQ(std::ranges::count(sent, std::byte{0}), 0);
    EXPECT_LT(sent.size(), eager_limit * 101 / 100);
  }
}

}  // namespace
}  // namespace isomer::device::frame
