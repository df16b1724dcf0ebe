// What oshrun says of real jobs that hang. The jobs of a test run side by side, since they sleep.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>
#include <sstream>
#include <thread>

#include "support/folders.hpp"
#include "support/run_job.hpp"

namespace testing_support {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;

Process start_hang(Words flags, const std::string& scenario, bool is_correct = false) {
  flags.insert(flags.end(), {job_program("hangs"), scenario});
  if (is_correct) flags.emplace_back("correct");
  return start_job(flags);
}

std::string place_of_receive() {
  std::istringstream source(read_file(source_root() / "tests/tools/programs/hangs.cpp"));
  int number = 1;
  for (std::string line; std::getline(source, line) && !line.ends_with("of MPI_Recv");) ++number;
  return "at hangs.cpp:" + std::to_string(number);
}

TEST(Hangs, AtATimeoutEachRankIsDescribed) {
  Process job = start_hang({"-n", "9", "--timeout", "3"}, "each_its_own_way");
  const JobResult result = job.wait();
  EXPECT_EQ(result.status, 124);
  EXPECT_THAT(
      result.err,
      AllOf(
          ContainsRegex(
              "^oshrun: the job ran out of time after 3 s\n"
              "  rank 0: running in each_its_own_way at hangs.cpp:[0-9]+, inside [a-z_]*pause\n"),
          ContainsRegex("rank 1: shmem_long_wait_until at hangs.cpp:[0-9]+ waits for the value at "
                        "flags\\+16, now 0, to be >= 4\n"),
          ContainsRegex("rank 2: MPI_Wait at [^ ]+ waits for any rank: a message with any tag on "
                        "halo\n"),
          ContainsRegex("rank 3: MPI_Waitany at [^ ]+ waits for any of ranks 0-1: a message with "
                        "tag 1 on halo, or one of 1 more\n"),
          HasSubstr("rank 4: polling with MPI_Iprobe at hangs.cpp"),
          ContainsRegex("rank 5: shmem_barrier_all at [^ ]+ waits for rank [0-8]: a collective")));
  EXPECT_THAT(
      result.err,
      AllOf(
          ContainsRegex("rank 6: MPI_Win_fence [^\n]*: a collective on the window 'table'\n"),
          ContainsRegex("rank 7: MPI_Win_lock [^\n]* the lock on rank 0 of the window 'table'\n"),
          ContainsRegex("rank 8: MPI_File_close [^\n]*: a collective on the file '/dev/null'\n")));
}

TEST(Hangs, WithNoFlagAreReportedOnceAndTheJobGoesOn) {
  Process job = start_hang({"-n", "4", "--simulate-nodes", "2"}, "ring");
  for (int look = 0; look < 500 && !job.err().ends_with("MPI_COMM_WORLD\n"); ++look) {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  std::this_thread::sleep_for(std::chrono::milliseconds(600));  // for the launcher to look again
  job.signal(SIGTERM);
  const JobResult result = job.wait();
  EXPECT_EQ(result.status, 128 + SIGTERM);
  EXPECT_EQ(result.err,
            "oshrun: every rank has been blocked for 10 s, in the cycle 0 -> 3 -> 2 -> 1 -> 0; the "
            "job goes on\n  ranks 0-3: MPI_Recv " +
                place_of_receive() +
                " waits for its rank - 1: a message with tag 5 on MPI_COMM_WORLD\n");
}

TEST(Hangs, UnderCheckEndTheJobWithTheirCycle) {
  Process ring = start_hang({"--check", "-n", "3"}, "ring");
  Process pair = start_hang({"--check", "-n", "3"}, "pair_beside_work");
  Process mixed =
      start_hang({"--check", "-n", "2", "--simulate-nodes", "2"}, "barrier_against_receive");
  Process threads = start_hang({"--check", "-n", "2"}, "saved_by_a_thread");
  const auto report_of = [](Process& job) {
    const JobResult result = job.wait();
    EXPECT_EQ(result.status, 1) << result;
    return result.err;
  };
  EXPECT_THAT(report_of(ring),
              StartsWith("oshrun: deadlock of ranks 0-2, in the cycle 0 -> 2 -> 1 -> 0\n"));
  EXPECT_THAT(report_of(pair),
              AllOf(StartsWith("oshrun: deadlock of ranks 0-1, in the cycle 0 -> 1 -> 0\n"),
                    HasSubstr("waits for rank 1: the receipt of a message with tag 5"),
                    HasSubstr("rank 2: running")));
  EXPECT_THAT(report_of(mixed), AllOf(HasSubstr("cycle 0 -> 1 -> 0"), HasSubstr("rank 0: MPI_Recv"),
                                      HasSubstr("rank 1: MPI_Barrier")));
  EXPECT_THAT(report_of(threads), HasSubstr("cycle 0 -> 1 -> 0"));
}

TEST(Hangs, UnderCheckAreToldFromLongWaits) {
  Process ring = start_hang({"--check", "-n", "3"}, "ring", true);
  Process mixed = start_hang({"--check", "-n", "2"}, "barrier_against_receive", true);
  Process threads = start_hang({"--check", "-n", "2"}, "saved_by_a_thread", true);
  for (Process* const job : {&ring, &mixed, &threads}) {
    const JobResult result = job->wait();
    EXPECT_EQ(result.status, 0);
    EXPECT_EQ(result.err, "");
  }
}

}  // namespace
}  // namespace testing_support
