#include "model/tuning.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "model/file.hpp"
#include "util/bytes.hpp"

namespace isomer::model {
namespace {

Tuning with_scaled(double Parameters::*value, double factor) {
  Parameters machine;
  machine.*value *= factor;
  return Tuning(machine);
}

/// It never falls as the parameter grows, and rises somewhere.
template <class Threshold>
bool rises_with(double Parameters::*value, Threshold threshold) {
  const auto at = [&](int power) {
    const Tuning tuning = with_scaled(value, std::ldexp(1, power));
    return std::invoke(threshold, tuning);
  };
  for (int power = -8; power < 8; ++power) {
    if (at(power + 1) < at(power)) return false;
  }
  return at(8) > at(-8);
}

TEST(Tuning, ThresholdsFollowTheCostsThatTheyWeigh) {
  EXPECT_TRUE(rises_with(&Parameters::kernel_call, &Tuning::shortest_kernel_copy));
  EXPECT_TRUE(rises_with(&Parameters::cache_size, &Tuning::longest_piece));
  EXPECT_TRUE(rises_with(&Parameters::line, &Tuning::longest_whole_reduction));
  EXPECT_TRUE(rises_with(&Parameters::copy_byte, [](const Tuning& t) {
    return -static_cast<long>(t.network_eager_limit);
  }));
  EXPECT_TRUE(rises_with(&Parameters::line, [](const Tuning& t) { return t.staged_piece(65536); }));
}

TEST(Tuning, TreesAreWideWhenLatencyRulesAndNarrowWhenBytesDo) {
  const Tuning distant = with_scaled(&Parameters::latency, 1000);
  EXPECT_EQ(distant.broadcast_radix(8, 16), 16);
  EXPECT_EQ(distant.broadcast_radix(gibibyte, 16), 2);
}

TEST(Tuning, StaysWithinTheBuffersAtEveryCornerOfWhatAFileMayHold) {
  for (unsigned corner = 0; corner < 1U << fields().size(); ++corner) {
    Parameters machine;
    unsigned bits = corner;
    for (const Field& field : fields()) {
      machine.*field.value = bits % 2 == 0 ? field.unit.least : field.unit.most;
      bits /= 2;
    }
    const Tuning tuning(machine);
    ASSERT_GE(tuning.network_eager_limit, 32 * kibibyte);
    ASSERT_LT(tuning.network_eager_limit, 127 * kibibyte);
    ASSERT_LE(tuning.longest_whole_reduction, 64 * kibibyte);
    ASSERT_GT(tuning.staged_piece(1), 0U);
    ASSERT_LE(tuning.staged_piece(1), tuning.staged_piece(mebibyte));
    ASSERT_LE(tuning.staged_piece(gibibyte), tuning.longest_piece);
    const int radix = tuning.broadcast_radix(8, 5);
    ASSERT_TRUE(radix >= 2 && radix <= 5) << radix;
  }
}

}  // namespace
}  // namespace isomer::model
