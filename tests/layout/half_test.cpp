#include "layout/half.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

namespace isomer::layout {
namespace {

constexpr std::uint16_t infinite_half = 0x7c00;
constexpr std::uint16_t minus = 0x8000;

/// By IEEE's definition. The bits of infinity give 65536, the first value that is too large.
float value_of_half(int bits) {
  const int exponent = bits >> 10;
  const auto fraction = static_cast<float>(bits & 0x3ff);
  return exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
}

TEST(Half, EveryNumberWidensExactlyAndComesBack) {
  for (std::uint16_t bits = 0; bits < infinite_half; ++bits) {
    const Half negative{static_cast<std::uint16_t>(bits | minus)};
    ASSERT_EQ(Half{bits}.widened(), value_of_half(bits));
    ASSERT_EQ(negative.widened(), -value_of_half(bits));
    ASSERT_EQ(Half::nearest_to(value_of_half(bits)).bits, bits);
    ASSERT_EQ(Half::nearest_to(negative.widened()).bits, negative.bits);
  }
}

TEST(Half, RoundsToTheNearestAndTiesToEven) {
  for (int below = 0; below < infinite_half; ++below) {
    const float tie = (value_of_half(below) + value_of_half(below + 1)) / 2;
    ASSERT_EQ(Half::nearest_to(std::nextafter(tie, 0.0F)).bits, below);
    ASSERT_EQ(Half::nearest_to(tie).bits, below + below % 2);
    ASSERT_EQ(Half::nearest_to(std::nextafter(tie, 2 * tie)).bits, below + 1);
  }
}

TEST(Half, KeepsWhatIsNotFinite) {
  using Limits = std::numeric_limits<float>;
  EXPECT_EQ(Half::nearest_to(Limits::max()).bits, infinite_half);
  EXPECT_EQ(Half::nearest_to(-Limits::infinity()).widened(), -Limits::infinity());
  EXPECT_TRUE(std::isnan(Half::nearest_to(Limits::quiet_NaN()).widened()));
}

}  // namespace
}  // namespace isomer::layout
