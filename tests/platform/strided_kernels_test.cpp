#include "platform/strided_kernels.hpp"

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <set>
#include <vector>

#include "platform/cpu.hpp"
#include "util/bytes.hpp"

namespace isomer {
namespace {

/// Pages between two that may not be touched.
class FencedPages {
 public:
  explicit FencedPages(std::size_t size) : size_(round_up(size, page_)) {
    void* const all =
        mmap(nullptr, size_ + 2 * page_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (all == MAP_FAILED) std::abort();
    start_ = static_cast<std::byte*>(all) + page_;
    if (mprotect(start_, size_, PROT_READ | PROT_WRITE) != 0) std::abort();
  }
  ~FencedPages() { munmap(start_ - page_, size_ + 2 * page_); }
  FencedPages(const FencedPages&) = delete;
  FencedPages& operator=(const FencedPages&) = delete;

  Bytes bytes() const { return {start_, size_}; }

 private:
  std::size_t page_ = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  std::size_t size_;
  std::byte* start_;
};

class StridedKernels : public testing::Test {
 protected:
  StridedKernels() {
    unsigned state = 1;
    for (std::byte& byte : source_.bytes()) {
      state = state * 1664525 + 1013904223;
      byte = static_cast<std::byte>(1 + (state >> 16) % 255);
    }
  }

  /// Each side of every limit between kernels, and of every number of whole vectors.
  static std::vector<Strides> shapes() {
    std::vector<Strides> all;
    const auto add = [&all](std::ptrdiff_t block, std::size_t count) {
      for (const std::ptrdiff_t to : {block, block + 1, -2 * block}) {
        for (const std::ptrdiff_t step : {-1, 0, 1, 2, 3, 4, 5}) {
          all.push_back({static_cast<std::size_t>(block), count, to, step * block});
        }
        all.push_back({static_cast<std::size_t>(block), count, to, 2 * block + 1});
      }
    };
    for (const std::ptrdiff_t word : {1, 2, 4, 8}) {
      for (std::size_t count = 0; count <= 130; ++count) add(word, count);
    }
    for (std::ptrdiff_t block = 0; block <= 258; ++block) {
      for (const std::size_t count : {0, 1, 5}) add(block, count);
    }
    return all;
  }

  /// Tries the blocks against the fence below them, and against the one above.
  testing::AssertionResult agrees_with_a_loop(StridedKernel kernel, const Strides& shape) {
    const Bytes target = target_.bytes();
    for (const bool at_top : {false, true}) {
      const std::byte* const from = source_.bytes().data() + first_block(shape, shape.from, at_top);
      const std::size_t to = first_block(shape, shape.to, at_top);
      std::memset(target.data(), 0, target.size());
      std::memset(expected_.data(), 0, target.size());
      for (std::ptrdiff_t i = 0; i < static_cast<std::ptrdiff_t>(shape.count); ++i) {
        std::memcpy(expected_.data() + to + i * shape.to, from + i * shape.from, shape.block);
      }
      kernel(target.data() + to, from, shape);
      if (std::memcmp(target.data(), expected_.data(), target.size()) != 0) {
        return testing::AssertionFailure() << shape.count << " blocks of " << shape.block
                                           << ", strides " << shape.to << " and " << shape.from;
      }
    }
    return testing::AssertionSuccess();
  }

 private:
  static constexpr std::size_t room = 8 * kibibyte;

  std::size_t first_block(const Strides& shape, std::ptrdiff_t stride, bool at_top) const {
    const std::size_t span = (std::max<std::size_t>(shape.count, 1) - 1) * std::abs(stride);
    const std::size_t lowest = at_top ? target_.bytes().size() - span - shape.block : 0;
    return stride < 0 ? lowest + span : lowest;
  }

  FencedPages source_{room};
  FencedPages target_{room};
  std::vector<std::byte> expected_ = std::vector<std::byte>(target_.bytes().size());
};

TEST_F(StridedKernels, ThePortableOnesCopyTheBlocksAndNothingElse) {
  for (const Strides& shape : shapes()) {
    ASSERT_TRUE(agrees_with_a_loop(copy_strided_portably, shape));
  }
}

TEST_F(StridedKernels, TheChosenOnesCopyTheBlocksAndNothingElse) {
  const auto chosen = [](std::byte* to, const std::byte* from, const Strides& shape) noexcept {
    copy_strided(to, from, shape);
  };
  for (const Strides& shape : shapes()) ASSERT_TRUE(agrees_with_a_loop(chosen, shape));
}

#if defined(__x86_64__)
TEST_F(StridedKernels, ThoseForAvx2CopyTheBlocksAndNothingElse) {
  if (!has_avx2()) GTEST_SKIP() << "this processor has no AVX2";
  std::set<StridedKernel> tried;
  for (const Strides& shape : shapes()) {
    const StridedKernel kernel = avx2_kernel_for(shape);
    if (kernel == nullptr) continue;
    tried.insert(kernel);
    ASSERT_TRUE(agrees_with_a_loop(kernel, shape));
  }
  EXPECT_EQ(tried.size(), 9 + 2 + 7) << "for close words, far words and wide blocks";
}
#endif

}  // namespace
}  // namespace isomer
