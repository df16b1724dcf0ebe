#include "transport/shm/stores.hpp"
#include "platform/topology.hpp"

#include <gtest/gtest.h>
#include <hwloc.h>

#include <algorithm>
#include <vector>

namespace isomer::transport {
namespace {

/// Tries every alignment, and checks the bytes on either side too.
template <class Copy>
void expect_exact_copies(std::size_t size, Copy copy) {
  std::vector<std::byte> from(size + 3);
  for (std::size_t at = 0; at < from.size(); ++at) from[at] = static_cast<std::byte>(at % 251 + 1);
  for (std::size_t offset = 0; offset < 70; ++offset) {
    std::vector<std::byte> to(size + 200);
    std::vector<std::byte> expected = to;
    std::copy_n(from.data() + 3, size, expected.data() + offset);
    copy(to.data() + offset, from.data() + 3, size);
    EXPECT_TRUE(to == expected) << size << " bytes at " << offset;
  }
}

TEST(Stores, StreamingCopiesAnySizeAtAnyAlignment) {
  for (const std::size_t size : {0, 1, 63, 64, 65, 128, 1000}) {
    expect_exact_copies(size, copy_streaming);
  }
}

/// Two packages, with two L3 caches each. Each of those serves four cores.
TEST(Stores, AreStreamedOnlyBetweenCoresThatShareNoCache) {
  hwloc_topology_t topology = nullptr;
  ASSERT_EQ(hwloc_topology_init(&topology), 0);
  ASSERT_EQ(hwloc_topology_set_synthetic(topology, "package:2 l3:2 l2:4 core:1 pu:1"), 0);
  ASSERT_EQ(hwloc_topology_load(topology), 0);
  const auto share = [&](std::initializer_list<int> one, std::initializer_list<int> other) {
    cpu_set_t first{};
    cpu_set_t second{};
    for (const int processor : one) CPU_SET(processor, &first);
    for (const int processor : other) CPU_SET(processor, &second);
    return may_share_a_cache(topology, first, second);
  };
  EXPECT_TRUE(share({0}, {3}));
  EXPECT_FALSE(share({0}, {4}));
  EXPECT_FALSE(share({0, 1}, {8, 15}));
  EXPECT_TRUE(share({0, 9}, {4, 11}));
  cpu_set_t two{};
  CPU_SET(13, &two);
  EXPECT_EQ(domain_of(topology, two).l3_cache, 3);
  CPU_SET(9, &two);
  EXPECT_EQ(domain_of(topology, two).l3_cache, -1);
  EXPECT_EQ(domain_of(topology, two).numa_node, 0);
  hwloc_topology_destroy(topology);
}

}  // namespace
}  // namespace isomer::transport
