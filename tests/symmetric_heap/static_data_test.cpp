#include <gtest/gtest.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "support/checked.hpp"
#include "support/core_world.hpp"
#include "symmetric_heap/address.hpp"
#include "symmetric_heap/segment.hpp"

namespace isomer {
namespace {

using testing_support::next_rank;

/// Its middle pages come from the file, and nothing touches them before they are moved.
struct {
  std::array<long, 32 * kibibyte> before{};
  long middle = 77;
  std::array<long, 32 * kibibyte> after{};
} initialised_data;

std::array<char, 64 * mebibyte> zeroed_data;

[[gnu::constructor]] void store_before_start() { zeroed_data[zeroed_data.size() / 2] = 5; }

template <class T>
const T* on_next_rank(const T& object) {
  return reinterpret_cast<const T*>(symmetric::try_map(&object, sizeof object, next_rank()));
}

TEST(StaticData, IsReachedByLoadsWithItsContentsKept) {
  SKIP_UNDER_CHECKS("the fast path is shut");
  if (job::node_of(next_rank()) != job::node_of(job::rank())) {
    EXPECT_EQ(on_next_rank(initialised_data.middle), nullptr);
    return;
  }
  ASSERT_NE(on_next_rank(initialised_data.middle), nullptr);
  EXPECT_EQ(*on_next_rank(initialised_data.middle), 77);
  EXPECT_EQ(*on_next_rank(zeroed_data[zeroed_data.size() / 2]), 5);
  EXPECT_EQ(*on_next_rank(zeroed_data.back()), 0);
}

TEST(StaticData, CostsNoMemoryWhereItWasNeverTouched) {
  char* const start = zeroed_data.data() + 8 * mebibyte;
  std::vector<unsigned char> resident(8 * mebibyte / page_size());
  ASSERT_EQ(mincore(start - address_of(start) % page_size(), 8 * mebibyte, resident.data()), 0);
  EXPECT_EQ(std::ranges::count(resident, 1), 0);
}

TEST(StaticData, IsPrivateToAForkedChild) {
  static volatile int value = 1;
  std::array<int, 2> gate{};
  ASSERT_EQ(pipe(gate.data()), 0);
  char byte = 0;
  const pid_t child = fork();
  if (child == 0) {
    const bool unchanged = read(gate[0], &byte, 1) == 1 && value == 1;
    value = 3;
    _exit(unchanged && initialised_data.middle == 77 ? 0 : 1);
  }
  value = 2;
  EXPECT_EQ(write(gate[1], &byte, 1), 1);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(value, 2);
  std::ranges::for_each(gate, close);
}

}  // namespace
}  // namespace isomer
