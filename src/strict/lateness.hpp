// How late operations are. A lucky program shows itself only if other ranks get time to run ahead,
// but a loop cannot afford that time in every turn. So the n-th visit to a line of the program is
// 1/n as late as the first, and a million visits cost as much as 14 first ones.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <random>
#include <unordered_map>

namespace isomer::strict {

/// Each line has random numbers of its own, so a visit more to one changes nothing at the others.
class Lateness {
 public:
  struct Draw {
    /// Of `count` operations in their order of release, the one after which the rest are held up.
    std::size_t gap_after(std::size_t newest, std::size_t count) const noexcept {
      return follows_newest ? newest : chance % count;
    }

    std::chrono::nanoseconds time{};
    bool follows_newest = true;
    std::uint64_t chance = 0;
  };

  Lateness(std::uint64_t seed, int rank) : seed_(seed << 32U | static_cast<unsigned>(rank)) {}

  /// For a visit to the call that returns to `site`.
  Draw draw(std::uintptr_t site);

 private:
  struct Line {
    std::minstd_rand random;
    std::int64_t share;  // of the first lateness, as its divisor
    std::int64_t visits = 0;
  };

  std::uint64_t seed_;
  std::unordered_map<std::uintptr_t, Line> lines_;  // by site
};

}  // namespace isomer::strict
