#include <gmock/gmock.h>

#include <array>
#include <csignal>
#include <sstream>

#include "support/installed.hpp"
#include "support/run_job.hpp"
#include "support/sanitizers.hpp"

namespace testing_support {
namespace {

using testing::HasSubstr;

/// With no ranks, there is no launcher either.
JobResult run_parents(const char* scenario, int ranks, int nodes = 1, JobOptions options = {}) {
  if (ranks == 0) {  // the installed library must find the installed oshrun
    options.env.push_back("LD_LIBRARY_PATH=" + (installed_prefix() / "lib").string());
    return run_command({job_program("mpi_spawn"), scenario}, options);
  }
  return run_job({"-n", std::to_string(ranks), "--simulate-nodes", std::to_string(nodes),
                  job_program("mpi_spawn"), scenario},
                 options);
}

class Spawning : public testing::TestWithParam<const char*> {};

TEST_P(Spawning, WorksAloneUnderOshrunAndAcrossNodes) {
  for (const auto& [ranks, nodes] : {std::pair(0, 1), {2, 1}, {3, 2}}) {
    const JobResult result = run_parents(GetParam(), ranks, nodes);
    EXPECT_EQ(result.status, 0) << ranks << " ranks on " << nodes << " nodes: " << result;
    EXPECT_EQ(result.err, "");
  }
}

INSTANTIATE_TEST_SUITE_P(, Spawning,
                         testing::Values("together", "connected_to_the_end", "pes", "siblings",
                                         "names", "bad_programs"),
                         [](const auto& each) { return each.param; });

TEST(SpawnedRanks, GetTheJobWideVariables) {
  const auto shown = [](Words words) {
    words.insert(words.begin(), {"-n", "1"});
    words.insert(words.end(), {job_program("mpi_spawn"), "variable"});
    return run_job(words, {.env = {"SHOWN=inherited"}}).out;
  };
  EXPECT_EQ(shown({"-genvnone"}), "unset\n");
  EXPECT_EQ(shown({"-genvnone", "-x", "SHOWN=set"}), "set\n");
  // As on another host, where the launcher knows nothing of them.
  EXPECT_EQ(shown({"env", "PMIX_ISOMER_JOB_WIDE=SHOWN=", "SHOWN=listed"}), "listed\n");
}

TEST(SpawnedRanks, HaveLabelsOfTheirOwn) {
  const JobResult result =
      run_job({"-n", "1", "--tag-output", job_program("mpi_spawn"), "together"});
  EXPECT_THAT(result.out, HasSubstr("[2,1]<stdout>:child among 3\n")) << result;
}

TEST(SpawnedRanks, ShareMemoryWithTheirParentsAndTheirOutput) {
  EXPECT_EQ(run_parents("together", 0).out, "child among 3\nchild among 3\n");
  EXPECT_EQ(run_parents("together", 4, 2).out, "child among 4\nchild among 4\n");
}

TEST(SpawnedRanks, AreToldTheSameUniverseAsTheirParents) {
  EXPECT_EQ(run_job({"-n", "1", "--universe-size", "37", job_program("mpi_spawn"), "universe"}).out,
            "37\n37\n");
}

TEST(SpawnedRanks, ShareWindowsWithParentsThatUseRdma) {
  const JobResult result = run_parents("children_first", 2, 2, {.env = {"ISOMER_NETWORK=rdma"}});
  EXPECT_EQ(result.status, 0) << result;
}

TEST(SpawnedRanks, PassTheChecks) {
  const JobResult result = run_job({"-n", "2", "--check", job_program("mpi_spawn"), "siblings"});
  EXPECT_EQ(result.status, 0) << result;
}

TEST(SpawnedRanks, RunSeveralProgramsInTheirOwnFolders) {
  const JobResult result = run_parents("several_programs", 1);
  EXPECT_EQ(result.status, 0) << result;
  for (const char* line :
       {"0 of program 0 in its parent's\n", "1 of program 1 in /\n", "2 of program 1 in /\n"})
    EXPECT_THAT(result.out, HasSubstr(line));
}

TEST(SpawnedRanks, ThatCannotStartAreExplained) {
  const JobResult result = run_parents("bad_programs", 1);
  EXPECT_THAT(result.out, HasSubstr("'./no-such-program' is no program that can be run"));
  EXPECT_THAT(result.out, HasSubstr("/true' has ended without calling MPI_Init"));
}

TEST(SpawnedRanks, EndAllJobsWhenTheyFail) {
  for (const int ranks : {0, 2}) {
    const JobResult death = run_parents("child_dies", ranks);
    EXPECT_EQ(death.status, 128 + (ranks == 0 ? SIGTERM : SIGKILL));
    EXPECT_THAT(death.err, HasSubstr("rank 1 of spawned job 1 (" + job_program("mpi_spawn") +
                                     ") was killed by signal 9"));
  }
  EXPECT_EQ(run_parents("child_aborts", 2).status, 7);
}

TEST(SpawnedRanks, DoNotOutliveAParentThatForgetsThem) {
  const JobResult result = run_parents("parent_leaves", 0);
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err,
              HasSubstr("rank 0 exited without calling shmem_finalize or MPI_Finalize"));
}

TEST(SpawnedRanks, AppearInTheReportOfADeadlock) {
  const JobResult result = run_job({"-n", "1", "--check", job_program("mpi_spawn"), "child_hangs"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("deadlock of ranks 0-2"));
  EXPECT_THAT(result.err, testing::ContainsRegex("rank 2: MPI_Recv[^\n]* waits for rank 0"));
  EXPECT_THAT(result.err, HasSubstr("counts here as ranks 1-2"));
}

TEST(SpawnedRanks, LeaveNothingBehindInParentOrLauncher) {
  SKIP_IF_SANITIZED("the sanitizer keeps freed memory");
  const JobResult result = run_parents("rounds", 1, 1, {.timeout = std::chrono::seconds(120)});
  ASSERT_EQ(result.status, 0) << result;
  // A child or two may still be on their way out. One of anything in each round would be 200.
  // The launcher's PMIx keeps a few kilobytes for each job.
  constexpr std::array<long, 8> slack{40, 60, 2, 400, 40, 60, 2, 2000};
  std::istringstream numbers(result.out);
  std::array<long, 16> holdings{};
  for (long& each : holdings) ASSERT_TRUE(numbers >> each) << result;
  for (std::size_t kind = 0; kind < 8; ++kind)
    EXPECT_LE(holdings[kind + 8], holdings[kind] + slack[kind]) << kind << " in " << result.out;
}

TEST(Ports, ThatAreWrongOrClosedGiveErrorsAndTheJobGoesOn) {
  const JobResult result = run_parents("bad_ports", 2);
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.out, HasSubstr("'nonsense'"));
}

TEST(Ports, ConnectJobsOfDifferentLaunchersButOnlyByTheirFullNames) {
  Process server = start_job({"-n", "2", job_program("mpi_spawn"), "server"});
  ASSERT_TRUE(server.wait_for_output("\n")) << server.err();
  const std::string port = server.out();
  std::string guess = port;
  char& last = guess[guess.size() - 2];
  last = last == '0' ? '1' : '0';
  EXPECT_THAT(run_parents("client", 0, 1, {.input = guess}).err, HasSubstr("(MPI_ERR_PORT)"));
  EXPECT_EQ(run_parents("client", 0, 1, {.input = port}).out, "client among 3\n");
  EXPECT_EQ(run_parents("client", 2, 1, {.input = port}).out, "client among 4\nclient among 4\n");
  const JobResult result = server.wait();
  EXPECT_EQ(result.status, 0) << result;
}

/// Gives the result of a server that takes two connections.
JobResult serve(const char* nodes, const Words& clients) {
  Process server =
      start_job({"-n", "2", "--simulate-nodes", nodes, job_program("mpi_spawn"), "server"});
  EXPECT_TRUE(server.wait_for_output("\n")) << server.err();
  for (const std::string& client : clients)
    run_parents(client.c_str(), 0, 1, {.input = server.out()});
  return server.wait();
}

TEST(Ports, ServeAClientAgainInItsNextSession) {
  for (const char* nodes : {"1", "2"}) {
    const JobResult result = serve(nodes, {"two_sessions"});
    EXPECT_EQ(result.status, 0) << result;
  }
}

TEST(Ports, TieJobsTogetherOnlyUntilTheyDisconnect) {
  for (const char* nodes : {"1", "2"}) {
    const JobResult spared = serve(nodes, {"client_exits_when_done", "client_exits_when_done"});
    EXPECT_EQ(spared.status, 0) << spared;
    const JobResult ended = serve(nodes, {"client_exits_too_soon"});
    EXPECT_EQ(ended.status, 1);
    EXPECT_THAT(ended.err, HasSubstr("rank 0 of another job"));
  }
}

TEST(Ports, AreNotNeededByProcessesThatShareASocket) {
  const JobResult result = run_parents("join", 0);
  EXPECT_EQ(result.status, 0) << result;
}

}  // namespace
}  // namespace testing_support
