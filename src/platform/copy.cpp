#include "platform/copy.hpp"

#include <array>

#include "platform/cpu.hpp"
#include "platform/strided_kernels.hpp"

namespace isomer {
namespace {

/// A `Block` of 0 stands for a size that is known only at run time.
template <std::size_t Block>
void copy_blocks(std::byte* to, const std::byte* from, Strides strides) noexcept {
#pragma GCC unroll 4
  for (std::size_t left = strides.count; left != 0; --left) {
    std::memmove(to, from, Block != 0 ? Block : strides.block);
    to += strides.to;
    from += strides.from;
  }
}

/// For blocks of `Half` to twice as many bytes, where a call of memmove costs more than the copy.
template <std::size_t Half>
void copy_short_blocks(std::byte* to, const std::byte* from, Strides strides) noexcept {
  for (std::size_t left = strides.count; left != 0; --left) {
    copy_both_ends<std::array<std::byte, Half>>(to, from, strides.block);
    to += strides.to;
    from += strides.from;
  }
}

[[gnu::always_inline]] inline void copy_by_block_size(std::byte* to, const std::byte* from,
                                                      const Strides& strides) noexcept {
  switch (strides.block) {
    case 1: return copy_blocks<1>(to, from, strides);
    case 2: return copy_blocks<2>(to, from, strides);
    case 4: return copy_blocks<4>(to, from, strides);
    case 8: return copy_blocks<8>(to, from, strides);
    case 16: return copy_blocks<16>(to, from, strides);
    case 0:
    case 3: return copy_blocks<0>(to, from, strides);
    default: break;
  }
  if (strides.block < 8) return copy_short_blocks<4>(to, from, strides);
  if (strides.block < 16) return copy_short_blocks<8>(to, from, strides);
  if (strides.block <= 32) return copy_short_blocks<16>(to, from, strides);
  copy_blocks<0>(to, from, strides);
}

/// Choosing takes a few nanoseconds, which a short run of short blocks does not win back.
constexpr bool repays_a_choice(const Strides& strides) noexcept {
  return strides.count >= 32 || strides.block > 32;
}

[[gnu::noinline]] void copy_by_best_kernel(std::byte* to, const std::byte* from,
                                           const Strides& strides) noexcept {
#if defined(__x86_64__)
  if (const StridedKernel kernel = has_avx2() ? avx2_kernel_for(strides) : nullptr) {
    return kernel(to, from, strides);
  }
#endif
  copy_by_block_size(to, from, strides);
}

}  // namespace

void copy_strided_portably(std::byte* to, const std::byte* from, const Strides& strides) noexcept {
  copy_by_block_size(to, from, strides);
}

void copy_strided(void* to, const void* from, const Strides& strides) noexcept {
  auto* const target = static_cast<std::byte*>(to);
  const auto* const source = static_cast<const std::byte*>(from);
  const auto block = static_cast<std::ptrdiff_t>(strides.block);
  if (strides.to == block && strides.from == block) {
    return copy_bytes(to, from, strides.block * strides.count);
  }
  if (repays_a_choice(strides)) return copy_by_best_kernel(target, source, strides);
  copy_by_block_size(target, source, strides);
}

}  // namespace isomer
