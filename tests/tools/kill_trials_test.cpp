#include <gmock/gmock.h>

#include "support/folders.hpp"
#include "support/run_job.hpp"

namespace testing_support {
namespace {

/// One run for each face, on one node and on two, in start-up and after it.
TEST(KillTrials, AJobWhoseRankIsKilledFailsAndLeavesNothing) {
  const JobResult result = run_command({"python3", source_root() / "scripts/lib/kill_trials.py",
                                        oshrun_path(), job_program("endless_traffic"), "--runs=8"});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.out, testing::EndsWith("8 passed, 0 failed\n"));
}

}  // namespace
}  // namespace testing_support
