#include <gmock/gmock.h>

#include <string>

#include "support/run_job.hpp"

namespace testing_support {
namespace {

/// A forked child has lost the other threads, so LeakSanitizer takes what they held for leaks.
constexpr const char* no_leak_check = "ASAN_OPTIONS=detect_leaks=0";

JobResult run_shmem_life(const std::string& scenario, const Words& env = {}) {
  return run_job({"-n", "3", job_program("shmem_life"), scenario}, {.env = env});
}

void expect_silent_life(const std::string& scenario, const Words& env = {}) {
  const JobResult result = run_shmem_life(scenario, env);
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.out + result.err, "");
}

TEST(ShmemLife, OnlyTheOutermostFinalizeEndsTheLibrary) { expect_silent_life("nested"); }

TEST(ShmemLife, StartsAgainAfterFinalize) { expect_silent_life("repeated"); }

TEST(ShmemLife, ExitFinalizes) { expect_silent_life("without_finalize"); }

TEST(ShmemLife, AProgramsOwnExitHandlerMayStillCleanUp) { expect_silent_life("late_cleanup"); }

TEST(ShmemLife, AChildsExitLeavesTheJobAlone) {
  expect_silent_life("child_exits", {no_leak_check});
}

TEST(ShmemLife, StartsAndEndsInTheSameWaysAcrossNodes) {
  for (const std::string carrier : {"messages", "rdma"}) {
    for (const char* scenario : {"repeated", "without_finalize", "child_exits"}) {
      Words env{"ISOMER_NETWORK=" + carrier};
      if (scenario == std::string_view("child_exits")) env.emplace_back(no_leak_check);
      const JobResult result = run_job(
          {"-n", "3", "--simulate-nodes", "2", job_program("shmem_life"), scenario}, {.env = env});
      EXPECT_EQ(result.status, 0) << carrier << ' ' << scenario << result;
      EXPECT_EQ(result.out + result.err, "") << carrier << ' ' << scenario;
    }
  }
}

TEST(ShmemLife, AChildsExitHandlersLeaveTheJobAlone) {
  expect_silent_life("child_cleans_up", {no_leak_check});
}

TEST(ShmemLife, UnequalSizesWarnOnceAndKeepTheHeapSymmetric) {
  const JobResult result = run_shmem_life("unequal_sizes");
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(
      result.err,
      testing::MatchesRegex("isomer: rank 0: warning: the PEs ask for 1000 to 3000 bytes[^\n]*\n"));
}

TEST(ShmemLife, AllOfTheSymmetricSizeIsTheProgramsToAllocate) {
  expect_silent_life("whole_heap", {"SHMEM_SYMMETRIC_SIZE=1M"});
}

TEST(ShmemLife, OnePeEndsTheJobWithItsStatusAndItsOutput) {
  for (const auto& [scenario, status] :
       {std::pair{"exit_3", 3}, {"global_exit_0", 0}, {"global_exit_7", 7}}) {
    const JobResult result = run_shmem_life(scenario);
    EXPECT_EQ(result.status, status) << result;
    EXPECT_THAT(result.out, testing::HasSubstr("last words"));
  }
}

TEST(ShmemLife, GlobalExitFlushesEveryPeAndRunsTheCallersHandlers) {
  const JobResult result = run_shmem_life("global_exit_flushes");
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.err, "");
  for (const char* words : {"unflushed by 0;", "unflushed by 1;", "handler ran"}) {
    EXPECT_THAT(result.out, testing::HasSubstr(words));
  }
}

TEST(ShmemLife, PrintsWhatTheEnvironmentAsksFor) {
  EXPECT_EQ(run_shmem_life("repeated", {"SHMEM_VERSION=1"}).out,
            "Isomer " ISOMER_VERSION ", OpenSHMEM 1.6\n");
  EXPECT_THAT(run_shmem_life("nested", {"SMA_INFO=1"}).out,
              testing::HasSubstr("SHMEM_SYMMETRIC_SIZE"));
  EXPECT_THAT(run_shmem_life("whole_heap", {"SHMEM_DEBUG=1", "SMA_SYMMETRIC_SIZE=1M"}).err,
              testing::HasSubstr("rank 2: debug: cannot allocate 1048576 bytes"));
}

}  // namespace
}  // namespace testing_support
