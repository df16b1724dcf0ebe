// IEEE's 16-bit number, which is MPI_REAL2. Not every compiler has a type for it.
#pragma once

#include <bit>
#include <cstdint>

namespace isomer::layout {

struct Half {
  std::uint16_t bits;

  /// Rounds to the nearest, and a tie to the even one.
  static constexpr Half nearest_to(float value) noexcept {
    const auto all = std::bit_cast<std::uint32_t>(value);
    const std::uint32_t sign = (all >> 16) & sign_bit;
    return {static_cast<std::uint16_t>(sign | narrow_magnitude(all & 0x7fff'ffff))};
  }

  constexpr float widened() const noexcept {
    return std::bit_cast<float>(((bits & sign_bit) << 16) | widen_magnitude(bits & ~sign_bit));
  }

 private:
  static constexpr std::uint32_t sign_bit = 0x8000;
  static constexpr std::uint32_t least_normal = 0x0400;
  static constexpr std::uint32_t infinity = 0x7c00;
  static constexpr std::uint32_t quiet_nan = 0x7e00;
  static constexpr std::uint32_t float_infinity = 0x7f80'0000;
  static constexpr int further_digits = 13;  // of a float
  static constexpr std::uint32_t further_bias = (127 - 15) << 23;

  static constexpr std::uint32_t bits_of(float value) noexcept {
    return std::bit_cast<std::uint32_t>(value);
  }

  static constexpr std::uint32_t narrow_magnitude(std::uint32_t wide) noexcept {
    if (wide > float_infinity) return quiet_nan;
    if (wide >= bits_of(0x1p16F)) return infinity;
    // The last digit of 0.5 is worth that of a subnormal half, so the addition does the rounding.
    if (wide < bits_of(0x1p-14F)) return bits_of(std::bit_cast<float>(wide) + 0.5F) - bits_of(0.5F);
    const std::uint32_t nearly_a_tie = (1U << (further_digits - 1)) - 1;
    const std::uint32_t odd = (wide >> further_digits) & 1;
    return (wide - further_bias + nearly_a_tie + odd) >> further_digits;
  }

  static constexpr std::uint32_t widen_magnitude(std::uint32_t narrow) noexcept {
    if (narrow < least_normal) return bits_of(static_cast<float>(narrow) * 0x1p-24F);
    const std::uint32_t shifted = narrow << further_digits;
    return narrow < infinity ? shifted + further_bias : shifted | float_infinity;
  }
};

}  // namespace isomer::layout
