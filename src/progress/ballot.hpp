// A choice between two ways that are timed against each other now and then.
#pragma once

#include <algorithm>
#include <cstdint>

namespace isomer {

/// A majority of the recent trials decides, so that one disturbed trial changes nothing.
class Ballot {
 public:
  bool says_yes() const noexcept { return votes_ > most_votes / 2; }

  /// Returns whether the choice is settled: all of the recent trials had this outcome already.
  bool vote(bool yes) noexcept {
    const int before = votes_;
    votes_ = static_cast<std::uint8_t>(std::clamp(before + (yes ? 1 : -1), 0, most_votes));
    return votes_ == before;
  }

 private:
  static constexpr int most_votes = 5;

  std::uint8_t votes_ = 0;
};

}  // namespace isomer
