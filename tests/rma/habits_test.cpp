#include "rma/node/habits.hpp"

#include <gtest/gtest.h>

namespace isomer::rma {
namespace {

using std::chrono::nanoseconds;

class HabitsTest : public testing::Test {
 protected:
  /// What each habit adds to a step.
  using Machine = std::array<nanoseconds, Habits::habit_count>;

  static constexpr nanoseconds gain{-1000};
  static constexpr nanoseconds loss{1000};

  /// Says whether the run had just the habits that pay.
  bool run_on(Machine machine) {
    nanoseconds step{10000};
    bool is_good = true;
    for (std::size_t habit = 0; habit < machine.size(); ++habit) {
      const bool is_on = habits.has(static_cast<Habits::Habit>(habit));
      if (is_on) step += machine.at(habit);
      is_good &= is_on == (machine.at(habit) == gain);
    }
    const int steps = habits.has(Habits::knocking) ? 1 : 2;  // which must not sway the votes
    habits.end_run(now += steps * step, steps);
    return is_good;
  }

  /// Of a hundred.
  int good_runs_on(Machine machine) {
    int good = 0;
    for (int run = 0; run < 100; ++run) good += static_cast<int>(run_on(machine));
    return good;
  }

  Habits habits;
  Habits::Clock::time_point now;
};

TEST_F(HabitsTest, FollowAMachineThatChanges) {
  for (const Machine machine : {Machine{gain, gain, gain},
                                {gain, loss, gain},
                                {loss, gain, loss},
                                {loss, loss, loss},
                                {loss, loss, gain}}) {
    for (int hundred = 0; hundred < 2; ++hundred) good_runs_on(machine);
    const int good = good_runs_on(machine);
    EXPECT_GE(good, 90);
    EXPECT_LT(good, 100) << "trials go on";
  }
}

TEST_F(HabitsTest, OutlastADisturbedRunWhereverItFalls) {
  const Machine machine{gain, loss, gain};
  good_runs_on(machine);
  for (int disturbance = 0; disturbance < 40; ++disturbance) {
    now += std::chrono::seconds(1);
    run_on(machine);
    EXPECT_GE(good_runs_on(machine), 90) << disturbance;
  }
}

TEST_F(HabitsTest, LearnNothingFromSpoiledRuns) {
  const Machine machine{gain, gain, gain};
  for (int run = 0; run < 200; ++run) {
    habits.spoil_run();
    run_on(machine);
    EXPECT_FALSE(habits.has(Habits::pausing) && habits.has(Habits::knocking)) << run;
  }
}

}  // namespace
}  // namespace isomer::rma
