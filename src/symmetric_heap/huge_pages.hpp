// Transparent huge pages for the large blocks of a segment. The first touch of one costs its whole
// size, so only those that lie wholly inside a block are asked for. A block then never takes more
// memory than its size, which is what the budget counts.
#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "util/bytes.hpp"

namespace isomer {

constexpr const char* huge_page_settings = "/sys/kernel/mm/transparent_hugepage/";

/// The size of a huge page if shared memory gets them on request. Otherwise 0: the system gives
/// them unasked, or never.
std::size_t size_of_huge_pages_on_request(const std::string& settings = huge_page_settings);

/// Whether the C library's large blocks get them unasked.
bool private_memory_gets_huge_pages(const std::string& settings = huge_page_settings);

class HugePages {
 public:
  /// For the blocks of `mapping`. With a `size` of 0 it does nothing.
  HugePages(Bytes mapping, std::size_t size) noexcept;

  void request(Bytes block);

  /// Before the block is freed or resized, since small and sparse ones may take its place.
  void withdraw(const std::byte* block) noexcept;

 private:
  std::size_t size_;
  std::map<const std::byte*, Bytes> requested_;  // by block
};

}  // namespace isomer
