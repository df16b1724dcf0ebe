#include "platform/copy.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <numeric>
#include <vector>

#include "util/bytes.hpp"

namespace isomer {
namespace {

std::vector<unsigned char> counting_bytes(std::size_t size) {
  std::vector<unsigned char> bytes(size);
  std::iota(bytes.begin(), bytes.end(), 1);
  return bytes;
}

TEST(CopyBytes, AgreesWithMemmoveAtEverySizeAndOverlap) {
  constexpr std::size_t longest = 40;
  constexpr std::size_t from = longest + 1;
  for (std::size_t size = 0; size <= longest; ++size) {
    for (std::size_t to = 0; to <= 2 * from; ++to) {
      auto actual = counting_bytes(4 * longest);
      auto expected = actual;
      copy_bytes(&actual[to], &actual[from], size);
      std::memmove(&expected[to], &expected[from], size);
      ASSERT_EQ(actual, expected) << size << " bytes to offset " << to;
    }
  }
}

TEST(CopyBetweenCores, CopiesExactlyItsRangeAtAnyOffset) {
  const auto source = counting_bytes(40 * kibibyte);
  for (const std::size_t size : {2 * kibibyte + 1, 8 * kibibyte, 32 * kibibyte - 3}) {
    for (std::size_t offset = 0; offset < 4 * kibibyte; offset += 29) {
      std::vector<unsigned char> actual(source.size());
      auto expected = actual;
      copy_between_cores(&actual[offset], source.data(), size);
      std::memcpy(&expected[offset], source.data(), size);
      ASSERT_EQ(actual, expected) << size << " bytes to offset " << offset;
    }
  }
}

TEST(CopyBytes, TakesAnEmptyViewOfNothing) {
  int untouched = 7;
  copy_bytes(&untouched, ConstBytes{});
  EXPECT_EQ(untouched, 7);
}

void expect_blocks_copied_and_gaps_kept(const Strides& strides) {
  constexpr std::ptrdiff_t middle = 500;
  const auto source = counting_bytes(2 * middle);
  std::vector<unsigned char> actual(source.size());
  auto expected = actual;
  for (std::ptrdiff_t i = 0; i < static_cast<std::ptrdiff_t>(strides.count); ++i) {
    std::memcpy(&expected[middle + i * strides.to], &source[middle + i * strides.from],
                strides.block);
  }
  copy_strided(&actual[middle], &source[middle], strides);
  EXPECT_EQ(actual, expected) << strides.count << " blocks of " << strides.block << ", strides "
                              << strides.to << " and " << strides.from;
}

TEST(CopyStrided, HandlesDenseSparseBackwardAndRepeatedBlocks) {
  for (const std::ptrdiff_t block : {1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 24, 32, 33}) {
    for (const std::size_t count : {0, 1, 4, 7}) {
      for (const std::ptrdiff_t to : {block, 2 * block + 1, -block}) {
        for (const std::ptrdiff_t from : {block, block + 3, -2 * block, std::ptrdiff_t{0}}) {
          expect_blocks_copied_and_gaps_kept({static_cast<std::size_t>(block), count, to, from});
        }
      }
    }
  }
}

TEST(Sizes, RoundToPowersOfTwo) {
  EXPECT_EQ(round_up(0, 64), 0U);
  EXPECT_EQ(round_up(1, 64), 64U);
  EXPECT_EQ(round_up(64, 64), 64U);
  EXPECT_EQ(round_down(127, 64), 64U);
}

TEST(Sizes, FitOnlyWithinTheLimitEvenWhenTheirSumWraps) {
  EXPECT_TRUE(fits(0, 8, 8));
  EXPECT_TRUE(fits(7, 1, 8));
  EXPECT_FALSE(fits(7, 2, 8));
  EXPECT_FALSE(fits(4, SIZE_MAX - 1, 8));
  EXPECT_FALSE(fits(SIZE_MAX, 2, 8));
}

TEST(CopyBytes, MovesLongRangesThatLieAlikeInTheirPages) {
  for (const std::size_t distance : {1U, 16U, 31U, 4096U + 8, 3 * 4096U + 16}) {
    for (const std::size_t size : {2048U, 2049U, 5000U, 8192U}) {
      std::vector<unsigned char> bytes(distance + size + 1);
      for (std::size_t at = 0; at < bytes.size(); ++at) bytes[at] = at % 251;
      std::vector<unsigned char> expected = bytes;
      std::memmove(&expected[distance], expected.data(), size);
      copy_bytes(&bytes[distance], bytes.data(), size);
      EXPECT_EQ(bytes, expected) << size << " bytes, " << distance << " apart";
    }
  }
}

}  // namespace
}  // namespace isomer
