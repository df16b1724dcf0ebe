#include "symmetric_heap/pool.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>
#include <map>

namespace isomer {
namespace {

constexpr std::size_t pool_size = 2 * mebibyte;
constexpr std::size_t pool_spares = 96 * kibibyte;
constexpr std::size_t pool_granule = 64 * kibibyte;

bool is_filled_with(const std::byte* block, std::size_t size, int value) {
  return size == 0 ||
         (*block == static_cast<std::byte>(value) && std::memcmp(block, block + 1, size - 1) == 0);
}

void use_pool_at_random(bool is_pinned) {
  Pool pool(Segment("test", pool_size), {{0, pool_size}, 64, page_size(), pool_spares});
  std::map<std::byte*, std::size_t> blocks;
  if (is_pinned) {
    const auto unpin = [&](OffsetRange unused) {
      RC_ASSERT(unused.start % pool_granule == 0U && unused.end % pool_granule == 0U);
      for (const auto& [block, size] : blocks) {
        RC_ASSERT(block + size <= pool.base() + unused.start || block >= pool.base() + unused.end);
      }
    };
    const auto unless_odd = [](std::size_t offset, const std::function<void()>& discard) {
      if (offset / pool_granule % 2 == 0) discard();
    };
    pool.allow_pinning({pool_granule, unpin, unless_odd});
  }
  const auto release = [&](std::byte* block) {
    RC_ASSERT(is_filled_with(block, blocks.extract(block).mapped(), 1));
    pool.release(block);
  };
  for (int step = 0; step < 40; ++step) {
    const auto size = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(1, 90'000));
    const int action = blocks.empty() ? 0 : *rc::gen::resize(100, rc::gen::inRange(0, 4));
    std::byte* block = nullptr;
    if (action < 2) {
      block = pool.allocate_zeroed(size, 1);
      if (block == nullptr) continue;
      RC_ASSERT(is_filled_with(block, size, 0));
    } else {
      block = std::next(blocks.begin(), *rc::gen::inRange<long>(0, std::ssize(blocks)))->first;
      if (action == 2) release(block);
      if (action == 2 || !pool.can_resize_in_place(block, size)) continue;
      blocks[block] = std::min(blocks[block], size);
      RC_ASSERT(pool.resize_in_place(block, size));
    }
    std::memset(block, 1, blocks[block] = size);
  }
  while (!blocks.empty()) release(blocks.begin()->first);
  pool.discard_spares();
  struct stat status {};
  fstat(pool.segment().descriptor(), &status);
  RC_ASSERT(pool.bytes_in_use() == 0U && status.st_blocks == 0);
}

TEST(Pool, ZeroesWhatIsAskedKeepsWhatIsLiveAndEndsWithNoPage) {
  EXPECT_TRUE(rc::check(use_pool_at_random));
}

TEST(Pool, GivesBackPagesBesideABlockUnlessTheyArePinned) {
  for (const bool is_pinned : {false, true}) {
    Pool pool(Segment("test", pool_size), {{0, pool_size}, 64, page_size(), 0});
    pool.allow_pinning({pool_granule, [](OffsetRange /*unused*/) { ADD_FAILURE(); },
                        [=](std::size_t /*offset*/, const std::function<void()>& discard) {
                          if (!is_pinned) discard();
                        }});
    std::byte* const block = pool.allocate(pool_granule / 2, 1);
    pool.allocate(64, 1);
    std::memset(block, 1, pool_granule / 2);
    pool.release(block);
    struct stat status {};
    fstat(pool.segment().descriptor(), &status);
    EXPECT_EQ(status.st_blocks * 512U, is_pinned ? pool_granule / 2 : 0);
  }
}

}  // namespace
}  // namespace isomer
