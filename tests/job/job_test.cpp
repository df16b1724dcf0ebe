#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <sched.h>
#include <sys/socket.h>
#include <unistd.h>

#include "support/run_job.hpp"

namespace {

using namespace testing_support;
using testing::HasSubstr;
using testing::Not;

std::string scenarios() { return job_program("job_scenarios"); }

TEST(Job, AProgramWithNoLauncherIsAJobOfOne) {
  const JobResult result = run_command({scenarios(), "describe"});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.out, "rank 0 of 1, nodes 0 (1), local 0, simulated false, crowded false\n");
  EXPECT_EQ(run_command({scenarios(), "rejoin"}).status, 0);
  EXPECT_EQ(run_command({scenarios(), "end", "7"}).status, 7);
}

TEST(Job, RanksShareOneNode) {
  const JobResult result = run_job({"-n", "3", scenarios(), "describe"});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.err, "");
  for (const std::string rank : {"0", "1", "2"}) {
    EXPECT_THAT(result.out, HasSubstr(rank + " of 3, nodes 000 (1), local 012, simulated false"));
  }
}

TEST(Job, SimulatedNodesAreBlocks) {
  const JobResult result = run_job({"-n", "5", "--simulate-nodes", "3", scenarios(), "describe"});
  EXPECT_THAT(result.out, HasSubstr("rank 3 of 5, nodes 00112 (3), local 23, simulated true"));
  EXPECT_THAT(result.out, HasSubstr("rank 4 of 5, nodes 00112 (3), local 4, simulated true"));
}

TEST(Job, CrowdingCountsEverySimulatedNode) {
  const auto describe = [](const std::string& ranks) {
    return run_command({"taskset", "-c", std::to_string(sched_getcpu()), oshrun_path(), "-n", ranks,
                        "--simulate-nodes", ranks, scenarios(), "describe"});
  };
  EXPECT_THAT(describe("1").out, HasSubstr("crowded false"));
  EXPECT_THAT(describe("2").out, HasSubstr("crowded true"));
}

TEST(Job, JoinsAgainAfterLeavingAndReusesAKey) {
  const JobResult result = run_job({"-n", "4", scenarios(), "rejoin"});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.err, "");
}

TEST(Job, AKeyThatNobodyOfferedIsAnError) {
  const JobResult result = run_job({"-n", "1", scenarios(), "absent-key"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(
      result.err,
      testing::StartsWith("isomer: rank 0: scenario: rank 0 has offered nothing under 'absent'"));
}

TEST(Job, OneRankEndsAllQuietlyAndNoPrintedLineIsLost) {
  for (const int status : {0, 42}) {
    const JobResult result = run_job({"-n", "3", scenarios(), "end", std::to_string(status)});
    EXPECT_EQ(result.status, status);
    EXPECT_EQ(result.err, "");
    EXPECT_THAT(result.out, HasSubstr("rank 0 was here\n"));
  }
}

TEST(Job, AMisspeltSettingIsReportedOnce) {
  const JobResult result = run_job({"-n", "3", scenarios(), "rejoin"}, {.env = {"ISOMER_LAINS=4"}});
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(
      result.err,
      "isomer: rank 0: warning: ISOMER_LAINS is not a setting; the nearest is ISOMER_LANES\n");
}

TEST(Job, RefusesToRunAsSeveralSeparateJobs) {
  const JobResult hydra = run_command({scenarios(), "describe"}, {.env = {"PMI_SIZE=2"}});
  EXPECT_EQ(hydra.status, 1);
  EXPECT_THAT(hydra.err, HasSubstr("does not offer PMIx (PMI_SIZE is 2)"));
  const JobResult slurm =
      run_command({scenarios(), "describe"}, {.env = {"SLURM_STEP_NUM_TASKS=4"}});
  EXPECT_EQ(slurm.status, 1);
  EXPECT_THAT(slurm.err, HasSubstr("srun --mpi=pmix"));
  const JobOptions alone{.env = {"PMI_SIZE=1", "SLURM_NTASKS=4"}};
  EXPECT_EQ(run_command({scenarios(), "describe"}, alone).status, 0);
}

TEST(Job, VariablesOfAJobThatIsOverAreIgnoredByOshrunAndNamedByAProgram) {
  // A port that is ours and that nobody listens on.
  const int closed = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
  socklen_t size = sizeof address;
  ASSERT_EQ(bind(closed, reinterpret_cast<sockaddr*>(&address), size), 0);
  ASSERT_EQ(getsockname(closed, reinterpret_cast<sockaddr*>(&address), &size), 0);
  const std::string uri = "gone.0;tcp4://127.0.0.1:" + std::to_string(ntohs(address.sin_port));
  const JobOptions stale{.env = {"PMIX_NAMESPACE=old", "PMIX_RANK=3", "PMIX_SERVER_URI41=" + uri,
                                 "PMIX_SERVER_URI4=" + uri, "PMIX_GDS_MODULE=hash"}};

  const JobResult launched = run_job({"-n", "2", scenarios(), "exchange"}, stale);
  EXPECT_EQ(launched.status, 0) << launched;
  const JobResult alone = run_command({scenarios(), "describe"}, stale);
  EXPECT_EQ(alone.status, 1) << alone;
  EXPECT_THAT(alone.err, HasSubstr("cannot reach the launcher of job 'old'"));

  JobOptions as_advised = stale;
  as_advised.env.emplace_back("PMIX_RANK");
  EXPECT_THAT(run_command({scenarios(), "describe"}, as_advised).out, HasSubstr("rank 0 of 1"));
  close(closed);
}

TEST(Job, RunsUnderOpenMpisLauncher) {
  if (run_command({"sh", "-c", "command -v mpirun.openmpi"}).status != 0) {
    GTEST_SKIP() << "mpirun.openmpi is not installed";
  }
  const auto run = [](const std::string& scenario) {
    return run_command({"mpirun.openmpi", "--allow-run-as-root", "--oversubscribe", "--mca",
                        "oob_tcp_if_include", "lo", "--mca", "odls_base_sigkill_timeout", "0", "-n",
                        "3", scenarios(), scenario, "5"});
  };
  const JobResult described = run("describe");
  EXPECT_EQ(described.status, 0) << described;
  EXPECT_THAT(described.out, HasSubstr("rank 2 of 3, nodes 000 (1), local 012, simulated false"));
  const JobResult rejoined = run("rejoin");
  EXPECT_EQ(rejoined.status, 0) << rejoined;
  EXPECT_THAT(rejoined.err, Not(HasSubstr("PMIX")));
  EXPECT_EQ(run("end").status, 5);
}

}  // namespace
