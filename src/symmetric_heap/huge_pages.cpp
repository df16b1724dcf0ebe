#include "symmetric_heap/huge_pages.hpp"

#include <sys/mman.h>

#include <bit>
#include <fstream>

namespace isomer {
namespace {

/// Each request may split the mapping twice, and Linux allows a process some 65,000 mappings.
constexpr std::size_t most_huge_requests = 4096;

/// The file lists its choices, as in "always [advise] never".
bool has_chosen(const std::string& file, const std::string& choice) {
  std::string choices;
  std::getline(std::ifstream(file), choices);
  return choices.find('[' + choice + ']') != choices.npos;
}

}  // namespace

std::size_t size_of_huge_pages_on_request(const std::string& settings) {
  std::size_t size = 0;
  if (has_chosen(settings + "shmem_enabled", "advise"))
    std::ifstream(settings + "hpage_pmd_size") >> size;
  return std::has_single_bit(size) ? size : 0;
}

bool private_memory_gets_huge_pages(const std::string& settings) {
  return has_chosen(settings + "enabled", "always");
}

HugePages::HugePages(Bytes mapping, std::size_t size) noexcept : size_(size) {
  // As a withdrawn block will be, so that the kernel can join the two again.
  if (size_ != 0) madvise(mapping.data(), mapping.size(), MADV_NOHUGEPAGE);
}

void HugePages::request(Bytes block) {
  if (size_ == 0 || requested_.size() == most_huge_requests) return;
  const std::size_t lead = round_up(address_of(block.data()), size_) - address_of(block.data());
  if (!fits(lead, size_, block.size())) return;
  const Bytes pages = block.subspan(lead, round_down(block.size() - lead, size_));
  requested_.emplace(block.data(), pages);
  madvise(pages.data(), pages.size(), MADV_HUGEPAGE);
}

void HugePages::withdraw(const std::byte* block) noexcept {
  if (const auto pages = requested_.extract(block))
    madvise(pages.mapped().data(), pages.mapped().size(), MADV_NOHUGEPAGE);
}

}  // namespace isomer
