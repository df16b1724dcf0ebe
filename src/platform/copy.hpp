// Copy kernels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "util/bytes.hpp"

namespace isomer {

using SixteenBytes [[gnu::vector_size(16)]] = char;

/// Copies between sizeof(Word) and twice as many bytes with two moves that may overlap.
template <class Word>
[[gnu::always_inline]] inline void copy_both_ends(void* to, const void* from,
                                                  std::size_t size) noexcept {
  const std::size_t last = size - sizeof(Word);
  const auto head = load_unaligned<Word>(from);
  const auto tail = load_unaligned<Word>(static_cast<const std::byte*>(from) + last);
  std::memcpy(to, &head, sizeof head);
  std::memcpy(static_cast<std::byte*>(to) + last, &tail, sizeof tail);
}

/// Copies ranges that lie apart. It asks for their lines well ahead, but for none beyond the
/// source's end, which another core may be about to fill.
void copy_prefetching(void* to, const void* from, std::size_t size) noexcept;

/// Copies into lines that another core has read, or out of lines that it has written.
void copy_between_cores(void* to, const void* from, std::size_t size) noexcept;

/// Whether that takes whole lines without first fetching what they hold, wherever they are.
bool overwrites_without_fetching() noexcept;

/// As `copy_prefetching`, unless the ranges overlap.
void copy_or_move(void* to, const void* from, std::size_t size) noexcept;

/// Copies past the caches, where the processor can, and ends with a store fence.
void copy_streaming(std::byte* to, const std::byte* from, std::size_t size) noexcept;

/// For long copies glibc uses `rep movsb`. On AMD's processors that goes byte by byte, 25 times
/// slower, if the target lies 1 to 31 bytes further into its page, as blocks from malloc often do.
[[gnu::always_inline]] inline bool is_slow_for_glibc(const void* to, const void* from,
                                                     std::size_t size) noexcept {
  return size >= 2 * kibibyte && (address_of(to) - address_of(from) - 1) % (4 * kibibyte) < 31;
}

/// Like memmove, but short copies make no call and null is allowed with size 0. A word that is
/// copied alone is stored exactly once, so a reader may react to it by changing it.
[[gnu::always_inline]] inline void copy_bytes(void* to, const void* from,
                                              std::size_t size) noexcept {
  if (size == 8) [[likely]] {
    std::memmove(to, from, 8);
  } else if (size > 32) {
#pragma GCC diagnostic push
// GCC may learn a constant source before the constant size that rules this branch out.
#pragma GCC diagnostic ignored "-Wnonnull"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#endif
    // glibc ends its streaming copies with a store fence.
    is_slow_for_glibc(to, from, size) ? copy_or_move(to, from, size)
                                      : void(std::memmove(to, from, size));
#pragma GCC diagnostic pop
  } else if (size > 16) {
    copy_both_ends<SixteenBytes>(to, from, size);
  } else if (size > 8) {
    copy_both_ends<std::uint64_t>(to, from, size);
  } else if (size == 4) {
    std::memmove(to, from, 4);
  } else if (size > 4) {
    copy_both_ends<std::uint32_t>(to, from, size);
  } else if (size == 3) {
    copy_both_ends<std::uint16_t>(to, from, size);
  } else if (size == 2) {
    std::memmove(to, from, 2);
  } else if (size == 1) {
    std::memmove(to, from, 1);
  }
}

[[gnu::always_inline]] inline void copy_bytes(void* to, ConstBytes from) noexcept {
  copy_bytes(to, from.data(), from.size());
}

/// `count` blocks of `block` bytes each. Strides are in bytes, from one block's start to the next.
struct Strides {
  std::size_t block;
  std::size_t count;
  std::ptrdiff_t to;
  std::ptrdiff_t from;
};

void copy_strided(void* to, const void* from, const Strides& strides) noexcept;

}  // namespace isomer
