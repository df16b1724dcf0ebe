#include "symmetric_heap/heap.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstring>

#include "settings/settings.hpp"
#include "support/checked.hpp"
#include "support/core_world.hpp"
#include "symmetric_heap/address.hpp"
#include "symmetric_heap/arena.hpp"
#include "util/error.hpp"

namespace isomer {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using testing_support::HeapBlock;
using testing_support::pattern;

TEST(Heap, HasTheSizeThatWasAskedFor) {
  EXPECT_EQ(heap::capacity(), settings().symmetric_size.value_or(heap::capacity()));
  EXPECT_EQ(heap::allocate(heap::capacity() + 1), nullptr);
  void* const everything = heap::allocate(heap::capacity());
  ASSERT_NE(everything, nullptr);
  EXPECT_EQ(heap::allocate(1), nullptr);
  heap::release(everything);
}

TEST(Heap, AlignsAddressesAndNotJustOffsets) {
  const HeapBlock in_the_way(1);
  void* const block = heap::allocate(1, 16 * mebibyte);
  ASSERT_NE(block, nullptr);
  EXPECT_EQ(address_of(block) % (16 * mebibyte), 0U);
  EXPECT_EQ(heap::allocate(1, 24), nullptr);
  heap::release(block);
}

TEST(Heap, ZeroesUsedMemoryAndNothingBesideIt) {
  for (const std::size_t size : {64 * std::size_t{3}, mebibyte + 64}) {
    const HeapBlock before(64);
    void* const dirty = heap::allocate(size);
    const HeapBlock after(64);
    std::memset(before.data(), 1, size + 128);
    heap::release(dirty);
    const HeapBlock clean(size);
    ASSERT_EQ(clean.data(), dirty);
    EXPECT_EQ(std::memcmp(clean.data(), std::vector<char>(size).data(), size), 0);
    EXPECT_EQ(before.data<char>()[63], 1);
    EXPECT_EQ(after.data<char>()[0], 1);
  }
}

TEST(Heap, KeepsContentsWhenABlockMovesOrCannotGrow) {
  const auto contents = pattern(1000, 1);
  void* const block = heap::allocate(contents.size());
  const HeapBlock in_the_way(1);
  std::memcpy(block, contents.data(), contents.size());
  EXPECT_EQ(heap::reallocate(block, SIZE_MAX), nullptr);
  void* const moved = heap::reallocate(block, 5000);
  EXPECT_NE(moved, block);
  EXPECT_EQ(std::memcmp(moved, contents.data(), contents.size()), 0);
  heap::release(moved);
}

TEST(Heap, NamesWhatItCannotFree) {
  int local = 0;
  const HeapBlock block(256);
  EXPECT_THAT([&] { heap::release(&local); }, ThrowsMessage<Error>(HasSubstr("not in the")));
  EXPECT_THAT([&] { heap::release(block.data() + 64); },
              ThrowsMessage<Error>(HasSubstr("heap+0x40 is not the start of a live block")));
}

TEST(Addresses, OutsideSymmetricMemoryAreNeverMapped) {
  SKIP_UNDER_CHECKS("the fast path is shut");
  const HeapBlock first(1);
  const int self = job::rank();
  EXPECT_EQ(symmetric::try_map(first.data(), heap::capacity(), self), first.data());
  EXPECT_EQ(symmetric::try_map(first.data() + 1, heap::capacity(), self), nullptr);
  EXPECT_EQ(symmetric::try_map(first.data(), SIZE_MAX, self), nullptr);
  EXPECT_EQ(symmetric::try_map(first.data(), 1, -1), nullptr);
  EXPECT_EQ(symmetric::try_map(first.data(), 1, job::size()), nullptr);
  EXPECT_EQ(symmetric::try_map(&self, 1, self), nullptr);
}

TEST(Arena, ReusesARetiredBlockOnlyWhenItsUsersHaveGone) {
  constexpr std::size_t size = 3 * mebibyte;
  std::atomic<int> users = 1;
  const std::size_t retired = arena::allocate(size);
  arena::release_when_unused({retired}, users);
  const std::size_t other = arena::allocate(size);
  EXPECT_NE(other, retired);
  users = 0;
  EXPECT_EQ(arena::allocate(size), retired);
  arena::release(retired);
  arena::release(other);
}

}  // namespace
}  // namespace isomer
