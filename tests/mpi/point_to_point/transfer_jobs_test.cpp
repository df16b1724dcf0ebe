#include <gmock/gmock.h>

#include <string>

#include "support/run_job.hpp"
#include "support/sanitizers.hpp"

namespace testing_support {
namespace {

JobResult run_transfers(const char* scenario, const char* ranks, const char* nodes,
                        const Words& env = {}) {
  return run_job({"-n", ranks, "--simulate-nodes", nodes, job_program("transfers"), scenario},
                 {.env = env});
}

TEST(TransferJobs, APullGetsPastOneThatHasStalled) {
  for (const char* const nodes : {"1", "3"}) {
    const JobResult result = run_transfers("stalled_pull", "3", nodes, {"ISOMER_KERNEL_COPY=off"});
    EXPECT_EQ(result.status, 0) << nodes << result;
  }
}

TEST(TransferJobs, RanksMayRunDifferentExecutables) {
  for (const char* const nodes : {"1", "2"}) {
    const JobResult result =
        run_job({"--simulate-nodes", nodes, "-n", "1", job_program("transfers"), "call_echoes", ":",
                 "-n", "3", job_program("echo")});
    EXPECT_EQ(result.status, 0) << nodes << result;
  }
}

TEST(TransferJobs, AMessageMayExceedTwoGibibytes) {
  SKIP_IF_SANITIZED("checking every byte takes too long");
  const JobResult result = run_transfers("huge", "2", "1");
  EXPECT_EQ(result.status, 0) << result;
}

TEST(TransferJobs, TheKernelIsAskedToCopyOnlyIfTheSettingAllows) {
  const JobResult off = run_transfers("copy_is_fatal", "2", "1", {"ISOMER_KERNEL_COPY=off"});
  if (!off.out.empty()) GTEST_SKIP() << off.out;
  EXPECT_EQ(off.status, 0) << off;
  EXPECT_NE(run_transfers("copy_is_fatal", "2", "1", {"ISOMER_KERNEL_COPY"}).status, 0);
}

TEST(TransferJobs, AKernelThatRefusesToCopyIsFoundOut) {
  const JobResult result = run_transfers("copy_is_refused", "2", "1", {"ISOMER_KERNEL_COPY"});
  if (!result.out.empty()) GTEST_SKIP() << result.out;
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.err, "");
}

TEST(TransferJobs, AFloodFromAnotherNodeStaysNearTheBudget) {
  const JobResult result = run_transfers("flood", "2", "2", {"ISOMER_UNEXPECTED_BUDGET=2M"});
  ASSERT_EQ(result.status, 0) << result;
  const int mebibytes_held = std::stoi(result.out);
  EXPECT_GE(mebibytes_held, 2);
  EXPECT_LE(mebibytes_held, 16);  // of 64, since the sockets' buffers fill before the sender hears
}

}  // namespace
}  // namespace testing_support
