#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>

#include "support/run_job.hpp"
#include "support/sanitizers.hpp"

namespace testing_support {
namespace {

std::string output_on_nodes(const std::string& scenario, const Words& env) {
  const JobResult result = run_job(
      {"-n", "2", "--simulate-nodes", "2", job_program("transport_nodes"), scenario}, {.env = env});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.err, "");
  return result.out;
}

TEST(Nodes, ABatchWithAnotherJobsPasswordWritesNothing) {
  EXPECT_EQ(output_on_nodes("wrong_password", {"ISOMER_NETWORK=messages"}),
            "isomer: rank 1: network: refused messages that are not from this job\nword 0\n");
}

TEST(Nodes, APutOutsideTheExposedRegionsWritesNothing) {
  EXPECT_THAT(
      output_on_nodes("outside", {"ISOMER_NETWORK=messages"}),
      testing::MatchesRegex("refused an access from rank 0 outside symmetric .*\nword 0\n"));
}

TEST(Nodes, ThreadsWithTheirOwnContextsGetTheirOwnEndpoints) {
  for (const std::string carrier : {"messages", "rdma"}) {
    EXPECT_EQ(output_on_nodes("threads", {"ISOMER_NETWORK=" + carrier}),
              "4 endpoints, 0 wrong\n4 endpoints, 0 wrong\n")
        << carrier;
  }
}

TEST(Nodes, ThreadsGetTheirOwnEndpointsOnOneNodeToo) {
  const JobResult result = run_job({"-n", "2", job_program("transport_nodes"), "threads"},
                                   {.env = {"TEST_EARLY_THREAD=1"}});
  EXPECT_EQ(result.out, "4 endpoints, 0 wrong\n4 endpoints, 0 wrong\n") << result;
}

TEST(Nodes, AnEndpointThatCannotBeMadeIsDoneWithout) {
  SKIP_IF_SANITIZED("the sanitizer needs descriptors of its own");
  EXPECT_EQ(output_on_nodes("no_room_for_endpoints", {}), "endpoint 0\nendpoint 1\nword 1\n");
}

TEST(Nodes, ARankIsNotTakenForDeadBecauseTheConnectionToItWasFull) {
  EXPECT_EQ(
      output_on_nodes("one_way_stream", {"ISOMER_NETWORK=messages", "ISOMER_NETWORK_TIMEOUT=2"}),
      "arrived\n");
}

TEST(Nodes, ALonePutAndAWaitSendWithoutATimer) {
  EXPECT_EQ(output_on_nodes("without_the_network_thread", {"ISOMER_NETWORK=messages"}),
            "1 arrived\n3 arrived\n");
}

TEST(Nodes, PartOfAStreamLeavesWithoutAPollOrATimer) {
  EXPECT_EQ(output_on_nodes("part_of_a_stream", {"ISOMER_NETWORK=messages"}), "arrived\n");
}

TEST(Nodes, AnUrgentMessageAndThoseBeforeItLeaveWithoutAPollOrATimer) {
  EXPECT_EQ(output_on_nodes("urgent_message", {"ISOMER_NETWORK=messages"}), "arrived\n");
}

TEST(Nodes, ShortAndLongBatchesThatArriveTogetherKeepTheirOrder) {
  // With the second, UCX completes a tagged message only after a round trip.
  for (const std::string setting : {"UCX_RNDV_THRESH=auto", "UCX_RNDV_THRESH=1k"}) {
    EXPECT_EQ(output_on_nodes("batches_in_a_heap", {"ISOMER_NETWORK=messages", setting}),
              "600 in order\n")
        << setting;
  }
}

TEST(Nodes, FenceAndQuietDoNotWaitForLaterOperations) {
  for (const std::string carrier : {"messages", "rdma"}) {
    EXPECT_EQ(output_on_nodes("busy_context", {"ISOMER_NETWORK=" + carrier}), "word 7\n")
        << carrier;
  }
}

TEST(Nodes, SignalsAreLeftToTheProgram) {
  EXPECT_EQ(output_on_nodes("signals", {}),
            fmt::format("took signal {0}\ntook signal {0}\n", SIGUSR1));
}

}  // namespace
}  // namespace testing_support
