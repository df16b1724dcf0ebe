#include "util/range_map.hpp"

#include <gtest/gtest.h>

#include <array>
#include <random>

namespace isomer {
namespace {

TEST(RangeMap, AgreesWithAnArrayAndKeepsTheFewestRanges) {
  constexpr std::uint64_t length = 40;
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): repeatable on purpose
  const auto draw = [&] {
    const std::uint64_t begin = random() % length;
    return std::pair(begin, std::min(length, begin + 1 + random() % 8));
  };
  for (int history = 0; history < 50; ++history) {
    RangeMap<int> map;
    std::array<int, length> model{};  // 0 is no value
    for (int step = 0; step < 30; ++step) {
      const auto [first, last] = draw();
      const int value = 1 + static_cast<int>(random() % 2);
      map.assign(first, last, value);
      std::fill(model.data() + first, model.data() + last, value);

      const auto [from, to] = draw();
      std::array<int, length> seen{};
      std::array<int, length> expected{};
      std::copy(model.data() + from, model.data() + to, expected.data() + from);
      map.for_each_within(from, to, [&](std::uint64_t begin, std::uint64_t end, int found) {
        std::fill(seen.data() + begin, seen.data() + end, found);
      });
      ASSERT_EQ(seen, expected);

      std::size_t ranges = 0;
      for (int before = 0; const int now : model) {
        if (std::exchange(before, now) != now && now != 0) ++ranges;
      }
      ASSERT_EQ(map.size(), ranges);
    }
  }
}

}  // namespace
}  // namespace isomer
