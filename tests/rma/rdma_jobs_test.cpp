// The RDMA carrier as UCX emulates it. tests/verbs/ plays the same scenarios on a card.
#include <csignal>

#include "process/jobs.hpp"

namespace testing_support {
namespace {

JobResult run_by_rdma(const Words& scenarios) {
  return run_job(
      Words{"-n", "3", "--simulate-nodes", "3", job_program("rdma_scenarios")} + scenarios,
      {.env = {"ISOMER_NETWORK=rdma"}});
}

TEST(RdmaJobs, BuffersMayBeRemappedBetweenTransfers) {
  expect_quiet_success(run_by_rdma({"global", "reuse"}));
}

TEST(RdmaJobs, ScatteredDataPassesThoughTheArenaHasNoRoomForStages) {
  expect_quiet_success(run_by_rdma({"scattered"}));
  expect_quiet_success(
      run_pair({"prlimit", "--fsize=4194304", job_program("rdma_scenarios"), "scattered"}, "2",
               {"ISOMER_NETWORK=rdma"}));
}

TEST(RdmaJobs, RanksThatChooseDifferentCarriersUseMessages) {
  expect_quiet_success(
      run_pair({"sh", "-c", R"([ $PMIX_RANK = 0 ] || export ISOMER_NETWORK=rdma; exec "$0" reuse)",
                job_program("rdma_scenarios")},
               "2"));
}

TEST(RdmaJobs, ALongPutToDetachedMemoryIsRefused) {
  expect_quiet_success(run_by_rdma({"detached"}));
}

TEST(RdmaJobs, NonBlockingCallsReturnAndOtherPesAreNotHeldUp) {
  expect_quiet_success(run_by_rdma({"stopped"}));
}

TEST(RdmaJobs, AFenceOrdersRdmaAndMessages) { expect_quiet_success(run_by_rdma({"fences"})); }

TEST(RdmaJobs, ARankThatDiesDuringAPullIsNamed) {
  const JobResult result = run_by_rdma({"die"});
  EXPECT_EQ(result.status, 128 + SIGKILL) << result;
  EXPECT_THAT(result.err, testing::HasSubstr("oshrun: rank 2 was killed by signal 9"));
}

}  // namespace
}  // namespace testing_support
