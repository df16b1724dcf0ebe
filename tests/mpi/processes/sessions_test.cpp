#include <gmock/gmock.h>

#include "support/run_job.hpp"

namespace testing_support {
namespace {

using testing::HasSubstr;

JobResult run_sessions(const char* scenario, const char* ranks = "2", const char* nodes = "1") {
  return run_job({"-n", ranks, "--simulate-nodes", nodes, job_program("mpi_sessions"), scenario});
}

class Sessions : public testing::TestWithParam<const char*> {};

TEST_P(Sessions, WorkOnOneNodeAndOnSeveral) {
  for (const char* nodes : {"1", "3"}) {
    const JobResult result = run_sessions(GetParam(), "5", nodes);
    EXPECT_EQ(result.status, 0) << nodes << " nodes: " << result;
    EXPECT_EQ(result.err, "");
  }
}

INSTANTIATE_TEST_SUITE_P(, Sessions,
                         testing::Values("alone", "in_turn", "at_once", "subset", "halves",
                                         "around_world", "after_world", "inside_world",
                                         "with_openshmem"),
                         [](const auto& each) { return each.param; });

TEST(ASession, NeedsNoLauncher) {
  const JobResult result = run_command(
      {job_program("mpi_sessions"), "alone", "in_turn", "errors", "buffers", "around_world"});
  EXPECT_EQ(result.status, 0) << result;
}

TEST(ASession, ListsItsProcessSets) {
  const JobResult result = run_sessions("sets", "3");
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.out, "mpi://WORLD 3\nmpi://SELF 1\n");
}

TEST(ASession, HasItsDeadlocksReported) {
  const JobResult result = run_job({"-n", "2", "--check", job_program("mpi_sessions"), "deadlock"});
  EXPECT_THAT(result.err, HasSubstr("deadlock of ranks 0-1"));
}

TEST(ASession, ChoosesAlgorithmsAlikeOnAllRanksWheneverTheyCallInit) {
  const JobResult result = run_job(
      {"-n", "4", "--simulate-nodes", "4", job_program("mpi_sessions"), "duplicate_across_init"},
      {.env = {"ISOMER_COLLECTIVES=allreduce=ring"}});
  EXPECT_EQ(result.status, 0) << result;
}

TEST(ASession, HasNoCommWorld) {
  const JobResult result = run_sessions("world_without_init");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err,
              HasSubstr("MPI_Barrier: MPI_COMM_WORLD exists only between MPI_Init and"));
}

TEST(ASession, NamesAMemberThatHasExited) {
  const JobResult result = run_sessions("absent_member");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err,
              HasSubstr("MPI_Comm_create_from_group: rank 1 has exited without using MPI"));
}

}  // namespace
}  // namespace testing_support
