// Collectives and start-up, as the job, the data or the backlog grows.
#include <gmock/gmock.h>

#include "support/folders.hpp"
#include "support/run_job.hpp"
#include "support/sanitizers.hpp"

#include <algorithm>

namespace testing_support {
namespace {

std::string scale_output(int ranks, const std::string& nodes, const std::string& scenario,
                         const Words& env = {}) {
  const JobResult result = run_job({"-n", std::to_string(ranks), "--simulate-nodes", nodes,
                                    job_program("collective_scale"), scenario},
                                   {.env = env});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.err, "");
  return result.out;
}

TEST(StartUp, AsksTheLauncherAsOftenOnManyNodesAsOnFew) {
  SKIP_IF_SANITIZED("the program does not export its stand-ins for PMIx");
  const int on_few = std::stoi(scale_output(4, "4", "reads"));
  EXPECT_GT(on_few, 0);
  EXPECT_EQ(std::stoi(scale_output(24, "24", "reads")), on_few);
}

TEST(CollectiveScale, ShortCollectivesOpenFewConnections) {
  scale_output(32, "32", "few_connections");
}

TEST(CollectiveScale, AGlobalExitFlushesAllThroughFewConnections) {
  EXPECT_EQ(std::ranges::count(scale_output(32, "32", "global_exit"), 'x'), 32);
}

TEST(CollectiveScale, RanksThatRunAheadLeaveABoundedBacklog) {
  SKIP_IF_SANITIZED("the sanitizer's own memory counts too");
  scale_output(2, "1", "run_ahead");
}

TEST(CollectiveScale, CommunicatorsTakeLittleMemoryAndGiveItBack) {
  SKIP_IF_SANITIZED("the sanitizer's own memory counts too");
  scale_output(2, "1", "many_communicators");
}

TEST(CollectiveScale, GroupsThatAreRangesTakeConstantMemory) {
  SKIP_IF_SANITIZED("the sanitizer has an allocator of its own");
  const int of_few = std::stoi(scale_output(2, "1", "ranges"));
  EXPECT_LT(std::stoi(scale_output(64, "1", "ranges")) - of_few, 64 * 4);
}

TEST(CollectiveScale, BuffersWithGapsAreNotPackedWhole) {
  SKIP_IF_SANITIZED("the sanitizer's own memory counts too");
  for (const char* const nodes : {"1", "2"}) scale_output(2, nodes, "strided");
}

TEST(CollectiveScale, ThoseThatDoNotBlockFinishWhileEveryRankComputes) {
  for (const char* const nodes : {"1", "3"}) {
    const ScratchFolder marks;
    scale_output(5, nodes, "computing", {"MARKS=" + marks.path().string()});
  }
}

TEST(CollectiveScale, ATestCostsTheSameHoweverManyAreOutstanding) {
  SKIP_IF_SANITIZED("Valgrind cannot run it");
  const auto instructions_among = [](const std::string& outstanding) {
    const ScratchFolder folder;
    const std::string program = job_program("collective_scale");
    const JobResult result =
        run_job({"-n", "1", "valgrind", "--tool=callgrind", "--toggle-collect=test_often",
                 "--callgrind-out-file=" + (folder.path() / "counts").string(), program,
                 "test_among_many", ":", "-n", "1", program, "test_among_many"},
                {.env = {"OUTSTANDING=" + outstanding}});
    EXPECT_EQ(result.status, 0) << result;
    const std::string label = "Collected : ";
    return std::stol(result.err.substr(result.err.find(label) + label.size()));
  };
  const long among_few = instructions_among("10");
  EXPECT_GT(among_few, 0);
  EXPECT_LT(instructions_among("1000"), 2 * among_few);
}

TEST(ForcedAlgorithms, AreNamedWhenTheyAreUnknown) {
  for (const auto& [value, hint] :
       {std::pair(
            "allreduce=tree",
            "'tree' for allreduce, but the choices are recursive-doubling, rabenseifner, ring"),
        {"ring", "names 'ring', but takes pairs"}}) {
    const JobResult result = run_job({"-n", "2", job_program("collective_scale"), "reads"},
                                     {.env = {std::string("ISOMER_COLLECTIVES=") + value}});
    EXPECT_NE(result.status, 0);
    EXPECT_THAT(result.err, testing::HasSubstr(hint));
  }
}

}  // namespace
}  // namespace testing_support
