#include "symmetric_heap/huge_pages.hpp"

#include <gtest/gtest.h>

#include <fstream>

#include "support/folders.hpp"
#include "symmetric_heap/segment.hpp"

namespace isomer {
namespace {

constexpr std::size_t huge_page = 2 * mebibyte;

/// Whether the kernel has noted a request for huge pages at that address.
bool is_requested(const std::byte* address) {
  std::ifstream areas("/proc/self/smaps");
  bool is_here = false;
  for (std::string line; std::getline(areas, line);) {
    char* dash = nullptr;
    const std::uintptr_t start = std::strtoull(line.c_str(), &dash, 16);
    if (*dash == '-')
      is_here = start <= address_of(address) &&
                address_of(address) < std::strtoull(dash + 1, nullptr, 16);
    if (is_here && line.starts_with("VmFlags:")) return line.find(" hg") != line.npos;
  }
  return false;
}

TEST(HugePages, AreRequestedOnlyWhollyInsideABlock) {
  if (!std::filesystem::exists(huge_page_settings)) GTEST_SKIP() << "the kernel has none";
  const Mapping mapping = Segment("test", 8 * huge_page).map(huge_page);
  std::byte* const base = mapping.start();
  HugePages pages({base, mapping.size()}, huge_page);
  pages.request({base + 64, 3 * huge_page});
  pages.request({base + 4 * huge_page + 64, 2 * huge_page - 128});
  for (std::size_t page = 0; page < 8; ++page)
    EXPECT_EQ(is_requested(base + page * huge_page), page == 1 || page == 2) << page;
  pages.withdraw(base + 64);
  EXPECT_FALSE(is_requested(base + huge_page));
}

TEST(HugePages, FollowTheSystemsSettings) {
  const testing_support::ScratchFolder folder;
  const std::string settings = folder.path() / "";
  EXPECT_EQ(size_of_huge_pages_on_request(settings), 0U);
  std::ofstream(settings + "hpage_pmd_size") << "2097152\n";
  std::ofstream(settings + "shmem_enabled") << "always within_size advise [never] deny force\n";
  std::ofstream(settings + "enabled") << "always [madvise] never\n";
  EXPECT_EQ(size_of_huge_pages_on_request(settings), 0U);
  EXPECT_FALSE(private_memory_gets_huge_pages(settings));
  std::ofstream(settings + "shmem_enabled") << "always within_size [advise] never deny force\n";
  std::ofstream(settings + "enabled") << "[always] madvise never\n";
  EXPECT_EQ(size_of_huge_pages_on_request(settings), huge_page);
  EXPECT_TRUE(private_memory_gets_huge_pages(settings));
}

}  // namespace
}  // namespace isomer
