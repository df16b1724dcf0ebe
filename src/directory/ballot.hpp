// The start of each collective call of a directory: one reduction of one shape, which tells every
// rank whether all are in the same call.
//
// A destructor that an exception runs must not wait, since the exception may be this rank's alone.
// It starts the reduction all the same, as a skip. If all ranks skip, they stay in step. If only
// some do, the others learn of it instead of waiting, and the collective calls end for good.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include <fmt/core.h>

namespace isomer::directory::detail {

enum class Step : std::uint8_t { allocate, free, close, finalize, skip };

/// Reduced by MPI_MAX. A number's complement beside it gives the least as well.
class Ballot {
 public:
  using Values = std::array<std::int64_t, 3>;

  Ballot(Step step, int rank, const Values& values) noexcept
      : words{number(step, rank), ~number(step, rank), values[0], values[1], values[2]} {}

  Values values() const noexcept { return {words[2], words[3], words[4]}; }

  /// Once it is reduced. Empty if all ranks have taken the same step.
  std::string disagreement() const {
    static constexpr std::array doings{"allocates", "frees an allocation", "destroys the directory",
                                       "finalizes MPI", "is unwound by an exception"};
    const std::int64_t least = ~words[1];
    const std::int64_t most = words[0];
    if (least / ranks_limit == most / ranks_limit) return {};
    const auto doing = [](std::int64_t word) {
      return doings.at(static_cast<std::size_t>(word / ranks_limit));
    };
    return fmt::format("rank {} {} while rank {} {}", most % ranks_limit, doing(most),
                       least % ranks_limit, doing(least));
  }

  std::array<std::int64_t, 5> words;

 private:
  static constexpr std::int64_t ranks_limit = std::int64_t{1} << 32;

  static std::int64_t number(Step step, int rank) noexcept {
    return static_cast<std::int64_t>(step) * ranks_limit + rank;
  }
};

}  // namespace isomer::directory::detail
