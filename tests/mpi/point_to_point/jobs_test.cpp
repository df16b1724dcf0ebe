#include <gmock/gmock.h>

#include "support/run_job.hpp"

namespace testing_support {
namespace {

using testing::HasSubstr;

JobResult run_messages(const char* scenario, const Words& env = {}) {
  return run_job({"-n", "2", job_program("messages"), scenario}, {.env = env});
}

TEST(MessageJobs, TransfersCompleteWhileEitherSideStaysOutOfTheLibrary) {
  for (const char* const scenario : {"absent_receiver", "absent_sender"}) {
    for (const char* const setting :
         {"ISOMER_LANES=1", "ISOMER_LANES=0", "ISOMER_KERNEL_COPY=off"}) {
      const JobResult result = run_messages(scenario, {setting});
      EXPECT_EQ(result.status, 0) << scenario << ' ' << setting << result;
    }
  }
}

TEST(MessageJobs, TransfersBetweenNodesCompleteWhileEitherSideStaysOutOfTheLibrary) {
  for (const char* const scenario : {"absent_receiver", "absent_sender"}) {
    const JobResult result =
        run_job({"-n", "2", "--simulate-nodes", "2", job_program("messages"), scenario});
    EXPECT_EQ(result.status, 0) << scenario << result;
  }
}

void expect_silence_on_every_carrier(const char* scenario) {
  for (const auto& [nodes, setting] : {std::pair{"1", "ISOMER_LANES=1"},
                                       {"1", "ISOMER_LANES=0"},
                                       {"2", "ISOMER_NETWORK=messages"},
                                       {"2", "ISOMER_NETWORK=rdma"}}) {
    const JobResult result =
        run_job({"-n", "2", "--simulate-nodes", nodes, job_program("messages"), scenario},
                {.env = {setting}});
    EXPECT_EQ(result.status, 0) << scenario << ' ' << setting << result;
    EXPECT_EQ(result.err, "") << scenario << ' ' << setting;
  }
}

TEST(MessageJobs, ASendIsCancelledWhileItsReceiverStaysOutOfTheLibrary) {
  expect_silence_on_every_carrier("cancel_absent");
}

TEST(MessageJobs, ASendIsCancelledWhileItsReceiverFinalizes) {
  expect_silence_on_every_carrier("cancel_early");
  expect_silence_on_every_carrier("cancel_refused");
}

TEST(MessageJobs, PartitionsMoveWhileEitherSideStaysOutOfTheLibrary) {
  expect_silence_on_every_carrier("partitions_absent_sender");
  expect_silence_on_every_carrier("partitions_absent_receiver");
}

TEST(MessageJobs, FinalizeDeliversBufferedMessages) {
  const JobResult result = run_messages("buffered");
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.err, "");
}

TEST(MessageJobs, FinalizeCompletesTransfersWhoseRequestsWereFreed) {
  const JobResult result = run_messages("freed");
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.err, "");
}

TEST(MessageJobs, TruncationEndsTheJobWithBothSizes) {
  const JobResult result = run_messages("truncated");
  EXPECT_NE(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("rank 1: MPI_Recv: the message from rank 0 with tag 7 has 100 "
                                    "bytes, but the buffer holds only 60"));
}

TEST(MessageJobs, ASendThatIsNeverReceivedWarnsInsteadOfHanging) {
  const JobResult result = run_messages("never_received");
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.err, HasSubstr("rank 1: MPI_Finalize: a message from rank 0 with tag 7"));
}

TEST(MessageJobs, AnUnknownPollingPolicyEndsTheJob) {
  const JobResult result = run_messages("", {"ISOMER_POLLING=quick"});
  EXPECT_NE(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("MPI_Init: ISOMER_POLLING is 'quick', but the choices are"));
}

}  // namespace
}  // namespace testing_support
