#include "rma/node/habits.hpp"

#include <gtest/gtest.h>

namespace isomer::rma {
namespace {

using std::chrono::nanoseconds;

class HabitsTest : public testing::Test {
 protected:
  /// What each habit adds to a step.
  struct Machine {
    nanoseconds pausing;
    nanoseconds knocking;
  };

  static constexpr nanoseconds gain{-1000};
  static constexpr nanoseconds loss{1000};

  void run_on(Machine machine) {
    const int steps = habits.has(Habits::knocking) ? 1 : 2;  // which must not sway the votes
    now += steps *
           (nanoseconds(10000) + (habits.has(Habits::pausing) ? machine.pausing : nanoseconds()) +
            (habits.has(Habits::knocking) ? machine.knocking : nanoseconds()));
    habits.end_run(now, steps);
  }

  /// Of a hundred runs, those with just the habits that pay.
  int good_runs_on(Machine machine) {
    int good = 0;
    for (int run = 0; run < 100; ++run) {
      good += static_cast<int>(habits.has(Habits::pausing) == (machine.pausing == gain) &&
                               habits.has(Habits::knocking) == (machine.knocking == gain));
      run_on(machine);
    }
    return good;
  }

  Habits habits;
  Habits::Clock::time_point now;
};

TEST_F(HabitsTest, FollowAMachineThatChanges) {
  for (const Machine machine :
       {Machine{gain, gain}, {gain, loss}, {loss, gain}, {loss, loss}, {gain, gain}}) {
    good_runs_on(machine);
    const int good = good_runs_on(machine);
    EXPECT_GE(good, 90);
    EXPECT_LT(good, 100) << "trials go on";
  }
}

TEST_F(HabitsTest, OutlastADisturbedRunWhereverItFalls) {
  const Machine machine{gain, loss};
  good_runs_on(machine);
  for (int disturbance = 0; disturbance < 40; ++disturbance) {
    now += std::chrono::seconds(1);
    run_on(machine);
    EXPECT_GE(good_runs_on(machine), 90) << disturbance;
  }
}

TEST_F(HabitsTest, LearnNothingFromSpoiledRuns) {
  const Machine machine{gain, gain};
  for (int run = 0; run < 200; ++run) {
    habits.spoil_run();
    run_on(machine);
    EXPECT_FALSE(habits.has(Habits::pausing) && habits.has(Habits::knocking)) << run;
  }
}

}  // namespace
}  // namespace isomer::rma
