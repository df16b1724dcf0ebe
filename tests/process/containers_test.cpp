// Ranks that are walled off from each other, and processes that only look like ranks.
#include "process/jobs.hpp"
#include "support/sanitizers.hpp"

namespace testing_support {
namespace {

const Words whole_tour{"mpi", "shmem", "private_memory", "use_shmem", "size", "end"};

bool can_run(const Words& wrapper) { return run_command(wrapper + Words{"true"}).status == 0; }

TEST(Containers, EachRankMayHaveAUserNamespaceOfItsOwn) {
  const Words wrapper{"unshare", "--map-root-user"};
  if (!can_run(wrapper)) GTEST_SKIP() << "this needs the right to make a user namespace";
  expect_success_on_one_node_and_two(wrapper + guest(whole_tour), "size 2\n");
}

TEST(Containers, ARankNeedNotBeDumpable) {
  SKIP_IF_SANITIZED("the sanitizer reads the process's own files in /proc");
  expect_success_on_one_node_and_two(guest(Words{"unprivileged"} + whole_tour), "size 2\n");
}

TEST(Containers, ARankThatCannotReachItsLauncherFails) {
  const Words wrapper{"unshare", "--net"};
  if (!can_run(wrapper)) GTEST_SKIP() << "this needs the right to make a network namespace";
  const JobResult result = run_pair(wrapper + guest({"mpi", "size", "end"}));
  expect_failure(result, "MPI_Init: cannot reach the launcher");
  EXPECT_EQ(result.out, "");
}

TEST(Impostors, ARanksChildRunsAlone) {
  const JobResult result = run_pair(guest({"mpi", "child_uses_mpi", "size", "end"}));
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.out, "size 1\nsize 2\n");
  EXPECT_THAT(result.err, testing::HasSubstr("runs alone"));
}

TEST(Impostors, SoDoesOneThatItStartsBeforeItJoins) {
  const JobResult result = run_pair(guest({"early_child_uses_mpi", "mpi", "size", "end"}));
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.out, testing::AllOf(testing::HasSubstr("size 2\n"),
                                         testing::ContainsRegex("size 1\n.*size 1\n")));
}

TEST(Impostors, AForkedChildIsRefused) {
  const JobResult result = run_pair(guest({"mpi", "forked_child_initializes", "end"}));
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.err, testing::HasSubstr("shmem_init: a forked child of a rank cannot"));
}

const Words second_program_on_rank_0{
    "sh", "-c", R"("$0" mpi end; [ $PMIX_RANK != 0 ] || "$0" mpi end)", job_program("guest")};

TEST(Impostors, ARanksSecondProgramIsToldWhyNot) {
  expect_failure(run_pair(second_program_on_rank_0), "a rank joins only once");
}

TEST(Impostors, AreKnownUnderOpenMpisLauncherToo) {
  const Words launcher{"mpirun.openmpi",
                       "--allow-run-as-root",
                       "--oversubscribe",
                       "--mca",
                       "oob_tcp_if_include",
                       "lo",
                       "--mca",
                       "odls_base_sigkill_timeout",
                       "0",
                       "-n",
                       "2"};
  if (run_command({"sh", "-c", "command -v mpirun.openmpi"}).status != 0)
    GTEST_SKIP() << "mpirun.openmpi is not installed";
  EXPECT_EQ(run_command(launcher + guest({"mpi", "child_uses_mpi", "size", "end"})).out,
            "size 1\nsize 2\n");
  // This launcher never answers a program that connects just as the job's last rank leaves.
  const Words later_program{"sh", "-c",
                            R"("$0" mpi end; [ $PMIX_RANK != 0 ] || { sleep 1; "$0" mpi end; })",
                            job_program("guest")};
  expect_failure(run_command(launcher + later_program), "a rank joins only once");
}

TEST(Impostors, APeThatInitializesAgainAloneDoesNotHang) {
  expect_failure(run_pair(guest({"initialize_again"})),
                 "rank 1 exited without calling shmem_init or MPI_Init again");
}

TEST(Impostors, CannotGuessTheJobsName) {
  const Words show{"-n", "1", "sh", "-c", "echo $PMIX_NAMESPACE"};
  const std::string name = run_job(show).out;
  EXPECT_THAT(name, testing::MatchesRegex("oshrun\\.[0-9a-f]{48}\\.0\n"));
  EXPECT_NE(run_job(show).out.substr(0, 20), name.substr(0, 20));
}

}  // namespace
}  // namespace testing_support
