#include <array>
#include <cstdint>
#include <cstring>

#include "platform/strided_kernels.hpp"
#include "util/bytes.hpp"

#if defined(__x86_64__)

// At -O2, GCC vectorises no loop that would need a scalar tail.
#if !defined(__clang__)
#pragma GCC push_options
#pragma GCC optimize("vect-cost-model=dynamic", "align-loops=32")
#endif

namespace isomer {
namespace {

constexpr std::size_t vector_bytes = 32;
using WideVector [[gnu::vector_size(vector_bytes)]] = char;

/// Packs every `Step`th word by loading whole vectors and permuting them. The compiler leaves the
/// last words to a scalar loop, so that no load passes the end.
template <class Word, std::size_t Step>
[[gnu::target("avx2")]] void pack_close_words(std::byte* to, const std::byte* from,
                                              const Strides& strides) noexcept {
  auto* const packed = reinterpret_cast<Unaligned<Word>*>(to);
  const auto* const spread = reinterpret_cast<const Unaligned<Word>*>(from);
  const std::size_t count = strides.count;
  for (std::size_t i = 0; i < count; ++i) packed[i].element = spread[i * Step].element;
}

/// Loads words one by one, and stores a vector of them at a time.
template <class Word>
[[gnu::target("avx2")]] void pack_far_words(std::byte* to, const std::byte* from,
                                            const Strides& strides) noexcept {
  using Words [[gnu::vector_size(vector_bytes)]] = Word;
  constexpr std::size_t lanes = vector_bytes / sizeof(Word);
  const std::ptrdiff_t stride = strides.from;
  std::size_t left = strides.count;
  for (; left >= lanes; left -= lanes, to += vector_bytes) {
    Words words{};
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < lanes; ++lane, from += stride) {
      words[lane] = reinterpret_cast<const Unaligned<Word>*>(from)->element;
    }
    std::memcpy(to, &words, vector_bytes);
  }
  for (; left != 0; --left, to += sizeof(Word), from += stride) {
    std::memmove(to, from, sizeof(Word));
  }
}

/// For blocks that `Vectors` vectors cover, the last of which may overlap the one before it.
template <std::size_t Vectors>
[[gnu::target("avx2")]] void copy_wide_blocks(std::byte* to, const std::byte* from,
                                              const Strides& strides) noexcept {
  const Strides run = strides;  // which no store can then alias
  const std::size_t last = run.block - vector_bytes;
  for (std::size_t left = run.count; left != 0; --left, to += run.to, from += run.from) {
    std::array<WideVector, Vectors> block;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < Vectors; ++i) {
      const std::size_t at = i == Vectors - 1 ? last : i * vector_bytes;
      block[i] = reinterpret_cast<const Unaligned<WideVector>*>(from + at)->element;
    }
#pragma GCC unroll 8
    for (std::size_t i = 0; i < Vectors; ++i) {
      const std::size_t at = i == Vectors - 1 ? last : i * vector_bytes;
      reinterpret_cast<Unaligned<WideVector>*>(to + at)->element = block[i];
    }
  }
}

/// Permuting pays while a vector holds several of the words; gathering, for long words.
template <class Word>
StridedKernel word_packer(std::ptrdiff_t stride) noexcept {
  constexpr auto word = static_cast<std::ptrdiff_t>(sizeof(Word));
  if (stride == 2 * word) return pack_close_words<Word, 2>;
  if constexpr (word <= 4) {
    if (stride == 3 * word) return pack_close_words<Word, 3>;
  }
  if constexpr (word <= 2) {
    return stride == 4 * word ? pack_close_words<Word, 4> : nullptr;
  } else {
    return pack_far_words<Word>;
  }
}

/// Beyond these, a call of memmove costs little beside the copy.
constexpr std::array<StridedKernel, 7> wide_block_kernels{
    copy_wide_blocks<2>, copy_wide_blocks<3>, copy_wide_blocks<4>, copy_wide_blocks<5>,
    copy_wide_blocks<6>, copy_wide_blocks<7>, copy_wide_blocks<8>};

}  // namespace
}  // namespace isomer

#if !defined(__clang__)
#pragma GCC pop_options
#endif

namespace isomer {

StridedKernel avx2_kernel_for(const Strides& strides) noexcept {
  if (strides.block > vector_bytes) {
    const std::size_t index = (strides.block - 1) / vector_bytes - 1;
    return index < wide_block_kernels.size() ? wide_block_kernels[index] : nullptr;
  }
  if (strides.to != static_cast<std::ptrdiff_t>(strides.block)) return nullptr;
  switch (strides.block) {
    case 1: return word_packer<std::uint8_t>(strides.from);
    case 2: return word_packer<std::uint16_t>(strides.from);
    case 4: return word_packer<std::uint32_t>(strides.from);
    case 8: return word_packer<std::uint64_t>(strides.from);
    default: return nullptr;
  }
}

}  // namespace isomer

#endif
