#include "rma/node/habits.hpp"

namespace isomer::rma {
namespace {

constexpr int runs_between_trials = 15;
constexpr int runs_between_trials_in_doubt = 3;

}  // namespace

void Habits::end_run(Clock::time_point now, std::uint64_t steps) noexcept {
  const auto run = run_start_ ? std::optional(Pace(now - *run_start_) / steps) : std::nullopt;
  if (runs_until_trial_ == 0) {
    Ballot& ballot = ballots_[on_trial_];
    const bool is_in_doubt =
        run && last_run_ && !ballot.vote(has(on_trial_) == (*run < *last_run_));
    is_on_[on_trial_] = ballot.says_yes();
    on_trial_ = static_cast<Habit>((on_trial_ + 1) % habit_count);
    runs_until_trial_ = is_in_doubt ? runs_between_trials_in_doubt : runs_between_trials;
  } else if (--runs_until_trial_ == 0) {
    is_on_[on_trial_] = !has(on_trial_);
  }
  last_run_ = run;
  run_start_ = now;
}

}  // namespace isomer::rma
