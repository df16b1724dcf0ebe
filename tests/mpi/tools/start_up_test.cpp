// The tool interface before MPI_Init and after MPI_Finalize, and when it has counts to give.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <mpi.h>

#include "support/folders.hpp"
#include "support/run_job.hpp"

namespace testing_support {
namespace {

std::string output_of_tools(const char* scenario, const Words& env = {},
                            Words flags = {"-n", "1"}) {
  flags.insert(flags.end(), {job_program("mpi_tools"), scenario});
  const JobResult result = run_job(flags, {.env = env});
  EXPECT_EQ(result.status, 0) << result;
  return result.out;
}

TEST(ToolStartUp, SettingsWrittenBeforeItReplaceTheEnvironments) {
  const std::string out = output_of_tools(
      "write_settings", {"ISOMER_LANES=9", "SMA_DEBUG=1", "SHMEM_SYMMETRIC_SIZE=1g"});
  EXPECT_THAT(out,
              testing::StartsWith(fmt::format(
                  "scope {0}\ngood 0 0 0 0 0 0 0\nbad {1} {1} {1} {1} {1} {2}\nread 3, late {2}\n",
                  int{MPI_T_SCOPE_ALL_EQ}, int{MPI_T_ERR_INVALID}, int{MPI_T_ERR_CVAR_SET_NEVER})));
  for (const char* row : {"ISOMER_LANES +3\n", "SHMEM_DEBUG +off", "ISOMER_LOCK_ALL +on-demand",
                          "ISOMER_POLLING +cached", "ISOMER_UNEXPECTED_BUDGET +12GiB",
                          "SHMEM_SYMMETRIC_SIZE +unset", "ISOMER_COLLECTIVES +allreduce=ring"}) {
    EXPECT_THAT(out, testing::ContainsRegex(row));
  }
}

TEST(ToolStartUp, AToolThatComesFirstTurnsCountingOn) {
  EXPECT_EQ(output_of_tools("count_from_the_start"), "0 0 2 0 ");
}

TEST(ToolStartUp, WithoutCountingCountsAreRefusedAndLevelsAreNot) {
  constexpr int refusal = MPI_T_ERR_NOT_SUPPORTED;
  EXPECT_EQ(output_of_tools("count_from_the_start", {"ISOMER_COUNTING=off"}),
            fmt::format("0 0 error {} 0 ", refusal));
  EXPECT_EQ(output_of_tools("count_late"), fmt::format("error {0} {0} 1 ", refusal));
}

TEST(ToolStartUp, ALateToolHasCountsUnderTheSettingOrAReport) {
  EXPECT_EQ(output_of_tools("count_late", {"ISOMER_COUNTING=on"}), "1 0 1 ");
  const ScratchFolder folder;
  EXPECT_EQ(output_of_tools("count_late", {}, {"-n", "1", "--report", folder.path() / "page.html"}),
            "1 0 1 ");
}

TEST(ToolStartUp, EventsOfLanesAreDeliveredAfterMpiHasEnded) {
  const std::string out = output_of_tools("share_a_lane", {"ISOMER_LANES=1"}, {"-n", "3"});
  EXPECT_THAT(out, testing::StartsWith("lane_given 1 -1\n"));
  EXPECT_THAT(out, testing::HasSubstr("lane_recalled 1 2\n"));
}

}  // namespace
}  // namespace testing_support
