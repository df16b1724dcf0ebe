// Jobs that oshrun hands to Open MPI's launcher, on two hosts that share nothing but a wire.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "support/folders.hpp"
#include "support/run_job.hpp"

namespace {

using namespace testing_support;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class TwoHosts : public testing::Test {
 protected:
  void SetUp() override {
    static const JobResult trial = on_near({"sh", "-c", "command -v mpirun.openmpi"});
    if (trial.status != 0) {
      GTEST_SKIP() << "this needs mpirun.openmpi, ip and the right to make namespaces: "
                   << trial.err;
    }
  }

  static JobResult on_near(Words command, const Words& variables = {}) {
    command.insert(command.begin(), source_root() / "tests/support/two_hosts.sh");
    return run_command(command, {.env = variables});
  }

  static JobResult run_across(const Words& arguments, const Words& variables = {}) {
    Words command{oshrun_path(), "--host", "near,far"};
    if (std::getenv("ASAN_OPTIONS") != nullptr)
      command.insert(command.end(), {"-x", "ASAN_OPTIONS"});
    command.insert(command.end(), arguments.begin(), arguments.end());
    return on_near(command, variables);
  }

  const std::string scenarios = job_program("node_scenarios");
};

TEST_F(TwoHosts, DataCrossesTheWireWithEitherCarrier) {
  for (const std::string carrier : {"messages", "rdma"}) {
    const JobResult result =
        run_across({"-n", "4", scenarios, "swap"}, {"ISOMER_NETWORK=" + carrier});
    EXPECT_EQ(result.status, 0) << result;
    for (const std::string rank : {"0", "1", "2", "3"}) {
      EXPECT_THAT(result.out, HasSubstr(rank + ": intact 1, by wire 1, by loopback 0\n"));
    }
  }
}

TEST_F(TwoHosts, SettingsAndNamedVariablesReachBoth) {
  const std::string show = "echo $(hostname) $ISOMER_LANES $SHMEM_DEBUG $NAMED $ALL ${OWN-unset}";
  const JobResult result = run_across({"-x", "NAMED", "-genv", "ALL", "a b", "-env", "OWN", "own",
                                       "sh", "-c", show, ":", "sh", "-c", show},
                                      {"ISOMER_LANES=4", "SHMEM_DEBUG=1", "NAMED=named"});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.out, HasSubstr("near 4 1 named a b own\n"));
  EXPECT_THAT(result.out, HasSubstr("far 4 1 named a b unset\n"));
}

TEST_F(TwoHosts, RanksApplyTheOptionsToThemselvesOnEither) {
  const std::string show = "echo $(hostname) $MPI_LOCALRANKID/$MPI_LOCALNRANKS $PWD $OTHER $LD_OWN";
  const JobResult result = run_across({"-n", "3", "--map-by", "node", "-l", "-wdir", "/usr",
                                       "-genvall", "-x", "LD_OWN=ld", "sh", "-c", show},
                                      {"OTHER=a;b"});
  EXPECT_EQ(result.status, 0) << result;
  for (const char* const rank : {"[0] near 0/2", "[1] far 0/1", "[2] near 1/2"}) {
    EXPECT_THAT(result.out, HasSubstr(fmt::format("{} /usr a;b ld\n", rank)));
  }
}

TEST_F(TwoHosts, AJobEndedOnPurposeHasItsStatusAndLosesNoConnection) {
  const JobResult result = run_across({"-n", "4", scenarios, "global-exit", "42"});
  EXPECT_EQ(result.status, 42) << result;
  EXPECT_THAT(result.err, Not(HasSubstr("isomer:")));
}

TEST_F(TwoHosts, RanksThatAreEndedSayWhereTheyWere) {
  const ScratchFolder folder;
  const JobResult result =
      run_across({"-n", "3", "--timeout", "3", "--report", folder.path() / "page",
                  job_program("hangs"), "stuck_beside_work"});
  EXPECT_EQ(result.status, 124) << result;
  for (const char* const words :
       {"rank 0: ended by SIGTERM: shmem_barrier_all at hangs.cpp:[0-9]+ waits for rank 2: a "
        "collective",
        "rank 1: ended by SIGTERM: shmem_barrier_all at hangs.cpp:[0-9]+ waits for rank",
        "rank 2: ended by SIGTERM: running in stuck_beside_work at hangs.cpp:[0-9]+, inside",
        "oshrun: no page has come"}) {
    EXPECT_THAT(result.err, ContainsRegex(words));
  }
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST_F(TwoHosts, TheReportHoldsTheRanksOfBoth) {
  const ScratchFolder folder;
  const std::string file = folder.path() / "page";
  const JobResult result =
      run_across({"--report", file, job_program("report_scenarios"), "two_sites"});
  EXPECT_EQ(result.status, 0) << result;
  for (const char* const words : {"2 ranks on 2 nodes", "0 → 1: 3 B in 3", "1 → 0: 3 B in 3",
                                  "MPI_Probe at report_scenarios.cpp:"}) {
    EXPECT_THAT(read_file(file), HasSubstr(words));
  }
}

TEST_F(TwoHosts, ALinkThatDropsEndsTheJobNamingBothRanks) {
  const JobResult result = run_across({"-n", "2", scenarios, "cut"}, {"ISOMER_NETWORK_TIMEOUT=1"});
  EXPECT_EQ(result.status, 1) << result;
  EXPECT_THAT(result.err, HasSubstr("rank 0: network: lost the connection to rank 1"));
}

TEST_F(TwoHosts, AHostOutsideTheJobCannotConnectToARank) {
  // The launcher's own port shows that the stranger can reach this host at all.
  const std::string script = R"sh(
      rm -f /run/out
      "$0" --host near,far -n 2 $3 "$1" stay >/run/out &
      until grep -qs 'rank 0 is ready' /run/out; do sleep 0.05; done
      port_of() {
        ss -Hltnp | grep -E "(192.0.2.1|0.0.0.0):[0-9]+ .*$1" | grep -oP ':\K[0-9]+' | head -1
      }
      try() {
        "$2" --on $3 timeout 1 bash -c "</dev/tcp/192.0.2.1/$(port_of $1)" && echo yes || echo no
      }
      echo $(try mpirun "$2" stranger) $(try node_scen "$2" stranger) $(try node_scen "$2" far)
  )sh";
  // Without that capability a recent kernel allows no socket filter.
  for (const char* const wrapper : {"", "setpriv --bounding-set=-net_admin"}) {
    const JobResult result = on_near({"bash", "-c", script, oshrun_path(), scenarios,
                                      source_root() / "tests/support/two_hosts.sh", wrapper});
    EXPECT_EQ(result.out, "yes no yes\n") << wrapper << result;
  }
}

TEST_F(TwoHosts, APortIsGuardedForAnyNumberOfHostsInEitherFamily) {
  const std::string addresses =
      "for host in 1 2 200; do ip address add 10.$host.0.1/32 dev lo; "
      "ip address add fd00:$host::1/128 dev lo nodad; done";
  for (const std::string wrapper : {"", "setpriv --bounding-set=-net_admin"}) {
    const JobResult result =
        on_near({"sh", "-ec", fmt::format(R"({}; {} "$0" IPv4 IPv6)", addresses, wrapper),
                 job_program("host_filter_trial")});
    EXPECT_EQ(result.status, 0) << wrapper << result;
  }
}

}  // namespace
