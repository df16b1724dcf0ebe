#include "mpi_device/lane.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <memory>
#include <random>
#include <vector>

namespace isomer::device {
namespace {

/// Both ends of one lane, and what is in it.
class LaneEnds : public testing::Test {
 protected:
  LaneEnds() { open(); }

  void open() {
    written_ = 0;
    writer.open(*memory_, 0, own_doorbell());
    reader.open(*memory_);
  }

  bool try_write(std::size_t size) {
    if (!writer.has_room(size)) return false;
    const auto& data = in_lane.emplace_back(size, static_cast<std::byte>(++written_));
    writer.write(Packet{}, layout::Buffer::of(data), written_);
    return true;
  }

  void read() {
    ASSERT_TRUE(reader.has_packet());
    ASSERT_EQ(reader.slot().credit, reader.taken() + 1);
    const ConstBytes payload = reader.payload(reader.slot());
    const std::vector<std::byte>& expected = in_lane.front();
    ASSERT_EQ(payload.size(), expected.size());
    ASSERT_TRUE(payload.empty() ||
                std::memcmp(payload.data(), expected.data(), payload.size()) == 0);
    reader.advance(payload.size());
    in_lane.pop_front();
  }

  LaneMemory& memory() { return *memory_; }

  LaneWriter writer;
  LaneReader reader;
  std::deque<std::vector<std::byte>> in_lane;

 private:
  std::unique_ptr<LaneMemory> memory_ = std::make_unique<LaneMemory>();
  unsigned written_ = 0;
};

TEST_F(LaneEnds, AFullLaneGetsCreditAtHalf) {
  while (try_write(8)) {
  }
  EXPECT_EQ(in_lane.size(), lane_slots);
  for (unsigned taken = 1; taken < lane_slots / 2; ++taken) read();
  EXPECT_FALSE(writer.has_room(8));
  read();
  EXPECT_TRUE(writer.has_room(8));
}

TEST_F(LaneEnds, CreditOnReturnTrafficCountsUnlessItIsStale) {
  while (try_write(8)) {
  }
  read();
  read();
  writer.add_credit(reader.taken());
  writer.add_credit(0);
  EXPECT_TRUE(try_write(8));
  EXPECT_TRUE(try_write(8));
  EXPECT_FALSE(try_write(8));
}

TEST_F(LaneEnds, OnlyAnUrgentPacketThatIsStillThereCallsForARing) {
  ASSERT_TRUE(try_write(8));
  EXPECT_FALSE(writer.has_urgent_packet());
  ASSERT_TRUE(try_write(8));
  writer.mark_urgent();
  ASSERT_TRUE(try_write(8));
  read();
  EXPECT_TRUE(writer.has_urgent_packet());
  read();
  EXPECT_FALSE(writer.has_urgent_packet());
}

TEST_F(LaneEnds, ABurstClaimsTheSlotsAfterEveryFourth) {
  for (Slot& slot : memory().slots) slot.credit = 99;
  for (int packet = 0; packet < 5; ++packet) ASSERT_TRUE(try_write(8));
  EXPECT_EQ(memory().slots[7].credit, 0U);
  EXPECT_EQ(memory().slots[8].credit, 99U);
}

TEST_F(LaneEnds, ClaimsThePayloadThatIsLikelyNext) {
  const auto claimed_after = [&](std::size_t size) {
    EXPECT_TRUE(try_write(size));
    read();
    memory().bytes.fill(std::byte{1});
    writer.claim_next_payload();
    return std::ranges::count(memory().bytes, std::byte{0}) * cache_line;
  };
  EXPECT_EQ(claimed_after(8), 0U);
  EXPECT_EQ(claimed_after(kibibyte), kibibyte);
}

TEST_F(LaneEnds, ClaimsNoLineOfAnUnreadPayload) {
  while (try_write(kibibyte)) {
  }
  writer.claim_next_payload();
  while (!in_lane.empty()) ASSERT_NO_FATAL_FAILURE(read());
}

TEST_F(LaneEnds, AClosedLaneShowsItsNextSenderNothingOfTheLast) {
  for (std::uint32_t packet = 0; packet < lane_slots / 2 + 3; ++packet) {
    ASSERT_TRUE(try_write(100));
    ASSERT_NO_FATAL_FAILURE(read());
  }
  reader.close();
  EXPECT_FALSE(reader.has_packet());
  writer = {};
  open();
  EXPECT_FALSE(reader.has_packet());
  while (try_write(8)) {
  }
  EXPECT_EQ(in_lane.size(), lane_slots);
  while (!in_lane.empty()) ASSERT_NO_FATAL_FAILURE(read());
}

TEST_F(LaneEnds, NothingIsOverwrittenAndAnEmptyLaneAlwaysHasRoom) {
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp)
  for (int round = 0; round < 600; ++round) {
    const std::size_t longest = std::array{2 * inline_limit, kibibyte, eager_limit}.at(round % 3);
    for (auto writes = random() % 400; writes != 0; --writes) {
      if (random() % 2 == 0) writer.claim_next_payload();
      if (try_write(random() % 8 == 0 ? longest : random() % longest)) continue;
      ASSERT_FALSE(in_lane.empty());
      break;
    }
    for (auto reads = random() % 400; reads != 0 && !in_lane.empty(); --reads) {
      ASSERT_NO_FATAL_FAILURE(read());
    }
    ASSERT_EQ(reader.has_packet(), !in_lane.empty());
  }
}

}  // namespace
}  // namespace isomer::device
