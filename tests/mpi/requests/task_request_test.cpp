#include "mpi/requests/task_request.hpp"

#include <gtest/gtest.h>

#include <functional>
#include <stdexcept>
#include <utility>

#include "progress/engine.hpp"

namespace isomer::mpi {
namespace {

/// Is done once its function returns true.
class ScriptedTask final : public TaskRequest {
 public:
  static MPI_Request begin(std::function<bool()> step) {
    return (new ScriptedTask(std::move(step)))->launch();
  }

 private:
  explicit ScriptedTask(std::function<bool()> step) : step_(std::move(step)) {}
  Step advance() override { return step_() ? Step::done : Step::advanced; }

  std::function<bool()> step_;
};

void wait_for_task(MPI_Request& handle) {
  Request::of(handle).wait_and_finish(handle, MPI_STATUS_IGNORE);
}

TEST(Tasks, AdvanceInAnyWaitButNotOnTheProgressThreadAndLeaveNoCostBehind) {
  int steps = 0;
  MPI_Request task = ScriptedTask::begin([&] { return ++steps == 5; });
  {
    const ProgressGuard guard;
    main_engine.poll_sources();
  }
  EXPECT_EQ(steps, 1);
  wait_until([&] { return steps == 5; });
  EXPECT_TRUE(Request::of(task).operation().is_complete());
  wait_for_task(task);
  EXPECT_FALSE(progress());
  EXPECT_FALSE(has_program_tasks);
}

TEST(Tasks, AStepMayPollAndLaunchOthers) {
  int outer_steps = 0;
  int inner_steps = 0;
  MPI_Request inner = MPI_REQUEST_NULL;
  MPI_Request outer = ScriptedTask::begin([&] {
    if (++outer_steps == 1) return false;
    progress();
    inner = ScriptedTask::begin([&] { return ++inner_steps == 3; });
    return true;
  });
  wait_for_task(outer);
  wait_for_task(inner);
  EXPECT_EQ(outer_steps, 2);
  EXPECT_EQ(inner_steps, 3);
}

TEST(Tasks, AFailureIsKeptForTheCallThatCompletesTheRequest) {
  int steps = 0;
  MPI_Request task = ScriptedTask::begin([&] {
    if (++steps == 2) throw std::length_error("too long");
    return false;
  });
  EXPECT_TRUE(progress());
  EXPECT_THROW(wait_for_task(task), std::length_error);
  EXPECT_EQ(task, MPI_REQUEST_NULL);
}

}  // namespace
}  // namespace isomer::mpi
