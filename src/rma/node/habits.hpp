// Habits that shorten an exchange of messages on some machines, and lengthen it on others.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>

#include "progress/ballot.hpp"

namespace isomer::rma {

/// A reply is quickest if its slot's line is on its way to the writer while the reply is made, and
/// the reader has not yet taken it back. What achieves that depends on the processor and on where
/// the host has put the cores, so now and then a run of waits tries one habit the other way.
class Habits {
 public:
  using Clock = std::chrono::steady_clock;

  enum Habit {
    pausing,         // between looks at the inbox
    knocking,        // on the slot of the likely reply, rather than prefetching it
    knocking_ahead,  // on the slot after a reply, while there is nothing to do but wait
    habit_count
  };

  bool has(Habit habit) const noexcept { return is_on_[habit]; }

  /// Runs compare by their time for each of their `steps`. The next one begins `now`.
  void end_run(Clock::time_point now, std::uint64_t steps) noexcept;

  /// This run is cut short, so its time says nothing.
  void spoil_run() noexcept { run_start_.reset(); }

 private:
  using Pace = std::chrono::duration<double>;

  std::array<bool, habit_count> is_on_{};
  std::array<Ballot, habit_count> ballots_{};
  Habit on_trial_ = pausing;  // or next to be
  int runs_until_trial_ = 1;
  std::optional<Clock::time_point> run_start_;
  std::optional<Pace> last_run_;
};

}  // namespace isomer::rma
