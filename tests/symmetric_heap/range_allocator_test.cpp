#include "symmetric_heap/range_allocator.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cstdint>
#include <iterator>
#include <map>

#include "util/bytes.hpp"

namespace isomer {
namespace {

constexpr std::size_t range_start = 128;
constexpr std::size_t range_end = 8192;
constexpr std::size_t range_unit = 64;

/// The live blocks, and what follows from them by plain search.
struct AllocatorModel {
  bool is_free(std::size_t offset, std::size_t size) const {
    for (const auto& [start, length] : blocks) {
      if (offset < start + length && start < offset + size) return false;
    }
    return offset >= range_start && offset + size <= range_end;
  }

  bool has_room(std::size_t size, std::size_t alignment) const {
    for (std::size_t offset = 0; offset < range_end; offset += std::max(alignment, range_unit)) {
      if (is_free(offset, size)) return true;
    }
    return false;
  }

  auto pick() { return std::next(blocks.begin(), *rc::gen::inRange<long>(0, std::ssize(blocks))); }

  std::map<std::size_t, std::size_t> blocks;
};

void take_random_step(RangeAllocator& allocator, AllocatorModel& model) {
  const int action = model.blocks.empty() ? 0 : *rc::gen::resize(100, rc::gen::inRange(0, 4));
  const auto size = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(1, 2000));
  const std::size_t rounded = round_up(size, range_unit);
  if (action < 2) {
    const std::size_t alignment = std::size_t{1} << *rc::gen::inRange(0, 12);
    const auto offset = allocator.allocate(size, alignment);
    RC_ASSERT(offset.has_value() == model.has_room(rounded, alignment));
    if (!offset) return;
    RC_ASSERT(*offset % alignment == 0U && model.is_free(*offset, rounded));
    model.blocks[*offset] = rounded;
    return;
  }
  const auto [offset, held] = *model.pick();
  RC_ASSERT(allocator.size_of(offset).value_or(0) == held);
  model.blocks.erase(offset);
  if (action == 2) {
    allocator.release(offset);
    RC_ASSERT(!allocator.size_of(offset).has_value());
    return;
  }
  const bool has_room = model.is_free(offset, rounded);
  RC_ASSERT(allocator.resize(offset, size) == has_room);
  model.blocks[offset] = has_room ? rounded : held;
}

TEST(RangeAllocator, AgreesWithAModelAndEndsWhole) {
  EXPECT_TRUE(rc::check([] {
    RangeAllocator allocator(range_start, range_end, range_unit);
    AllocatorModel model;
    for (int step = 0; step < 40; ++step) take_random_step(allocator, model);
    for (const auto& block : model.blocks) allocator.release(block.first);
    RC_ASSERT(allocator.allocate(range_end - range_start, 1).value_or(0) == range_start);
  }));
}

TEST(RangeAllocator, DoesNotSearchAllTheGapsThatAlignedBlocksLeave) {
  constexpr std::size_t blocks = 1000;
  RangeAllocator allocator(0, gibibyte, range_unit);
  for (std::size_t count = 0; count < blocks; ++count) allocator.allocate(1, 4 * range_unit);
  // The gap that this leaves would fit, but lies behind all the others of its size.
  const std::size_t last = allocator.allocate(3 * range_unit, 4 * range_unit).value_or(0);
  ASSERT_EQ(allocator.allocate(4 * range_unit, 1), last + 3 * range_unit);
  allocator.resize(last - 4 * range_unit, 4 * range_unit);
  allocator.release(last);
  EXPECT_GT(allocator.allocate(1, 4 * range_unit), last);
}

TEST(RangeAllocator, RefusesSizesThatWouldOverflow) {
  RangeAllocator allocator(range_start, range_end, range_unit);
  EXPECT_FALSE(allocator.allocate(SIZE_MAX, 1));
  EXPECT_FALSE(allocator.allocate(1, std::size_t{1} << 63));
  EXPECT_EQ(allocator.allocate(1, 1), range_start);
  EXPECT_FALSE(allocator.resize(range_start, SIZE_MAX));
}

}  // namespace
}  // namespace isomer
