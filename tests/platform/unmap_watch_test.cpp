#include "platform/unmap_watch.hpp"

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>

#include "platform/mappings.hpp"

namespace isomer {
namespace {

constexpr std::size_t watched_size = 4 * mebibyte;

std::byte* map_anonymous(void* place = nullptr, int flags = 0) {
  return static_cast<std::byte*>(mmap(place, watched_size, PROT_READ | PROT_WRITE,
                                      MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0));
}

class Unmapping : public testing::Test {
 protected:
  void SetUp() override {
    if (!watch) GTEST_SKIP() << "userfaultfd is not allowed here";
  }

  std::byte* watched_memory() {
    std::byte* const start = map_anonymous();
    start[0] = std::byte{1};
    for (const MappedArea& area : areas_under({start, 1}))
      EXPECT_TRUE(watch->try_watch({area.start, area.end}));
    watch->take_news();
    return start;
  }

  bool has_heard_of(const std::byte* byte) {
    return std::ranges::any_of(watch->take_news(), [&](UnmapWatch::Range range) {
      return range.start <= address_of(byte) && address_of(byte) < range.end;
    });
  }

  std::unique_ptr<UnmapWatch> watch = UnmapWatch::try_open();
};

TEST_F(Unmapping, IsHeardOfHoweverItIsDone) {
  std::byte* const start = watched_memory();
  start[1] = std::byte{2};
  EXPECT_FALSE(has_heard_of(start));
  madvise(start, mebibyte, MADV_DONTNEED);
  EXPECT_TRUE(has_heard_of(start));
  EXPECT_FALSE(has_heard_of(start));
  syscall(SYS_munmap, start + mebibyte, mebibyte);
  EXPECT_TRUE(has_heard_of(start + mebibyte));
  map_anonymous(start, MAP_FIXED);
  EXPECT_TRUE(has_heard_of(start));
  munmap(start, watched_size);
}

TEST_F(Unmapping, DoesNotKeepTheProgramFromMovingItsMemory) {
  std::byte* const start = watched_memory();
  std::byte* const elsewhere = map_anonymous();
  ASSERT_EQ(syscall(SYS_mremap, start, watched_size, watched_size, MREMAP_MAYMOVE | MREMAP_FIXED,
                    elsewhere),
            static_cast<long>(address_of(elsewhere)));
  EXPECT_TRUE(has_heard_of(start));
  EXPECT_EQ(elsewhere[0], std::byte{1});
  munmap(elsewhere, watched_size);
}

TEST_F(Unmapping, IsNotForgottenBehindAFloodOfOthers) {
  std::byte* const start = watched_memory();
  madvise(start, mebibyte, MADV_DONTNEED);
  for (int left = 1000; left != 0; --left) madvise(start + mebibyte, mebibyte, MADV_DONTNEED);
  EXPECT_TRUE(has_heard_of(start));
  munmap(start, watched_size);
}

TEST_F(Unmapping, GoesOnAfterTheWatchThoughAForkedChildLives) {
  std::byte* const start = watched_memory();
  const pid_t child = fork();
  if (child == 0) {
    static_cast<void>(raise(SIGSTOP));
    _exit(0);
  }
  waitpid(child, nullptr, WUNTRACED);
  watch.reset();
  EXPECT_EQ(munmap(start, watched_size), 0);
  kill(child, SIGKILL);
  waitpid(child, nullptr, 0);
}

TEST(MappedAreas, TellPrivateMemoryFromFilesAndGaps) {
  std::byte* const start = map_anonymous();
  const Descriptor file(memfd_create("two words", 0));
  ASSERT_EQ(mmap(start + mebibyte, mebibyte, PROT_READ, MAP_SHARED | MAP_FIXED, file.get(), 0),
            start + mebibyte);
  const std::vector areas = areas_under({start, 2 * mebibyte});
  ASSERT_EQ(areas.size(), 2U);
  EXPECT_TRUE(areas[0].is_writable && !areas[0].is_shared && areas[0].file.empty());
  EXPECT_TRUE(!areas[1].is_writable && areas[1].is_shared && areas[1].file == "/memfd:two");
  munmap(start + mebibyte, mebibyte);
  EXPECT_TRUE(areas_under({start, watched_size}).empty());
  munmap(start, watched_size);
}

}  // namespace
}  // namespace isomer
