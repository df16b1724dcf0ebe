// The library is a guest in the program's process: exit, fork, streams, and what UCX would change.
#include "process/jobs.hpp"
#include "support/folders.hpp"
#include "support/installed.hpp"
#include "support/sanitizers.hpp"

namespace testing_support {
namespace {

TEST(Guest, AnExitHandlerMayPollForLong) {
  // Freed memory is spoilt, so that a use after `exit` has destroyed something shows.
  expect_quiet_success(
      run_pair(guest({"mpi", "poll_at_exit"}), "1",
               {"MALLOC_PERTURB_=165", "GLIBC_TUNABLES=glibc.malloc.tcache_count=0"}));
}

TEST(Guest, AnExitHandlerFromBeforeShmemInitMayMakeAnyCall) {
  expect_success_on_one_node_and_two(guest({"shmem_at_exit"}));
}

TEST(Guest, StreamsThatWereClosedAtTheStartAreNotReused) {
  const Words scenario =
      guest({"close_streams", "mpi", "shmem", "private_memory", "check_streams", "end"});
  expect_quiet_success(run_command(scenario));
  expect_success_on_one_node_and_two(scenario);
}

TEST(Guest, StreamsThatAreClosedLaterAreNotReused) {
  expect_success_on_one_node_and_two(guest({"close_streams_late"}));
}

TEST(Guest, AForkedChildHasItsOwnCopyOfWhatMpiAllocated) {
  expect_success_on_one_node_and_two(guest({"mpi", "fork", "end"}));
}

TEST(Guest, WhatMpiAllocatedOutlivesIt) {
  expect_success_on_one_node_and_two(guest({"mpi", "read_after_finalize"}));
}

TEST(Guest, EndingTheJobFlushesTheStreamsOfCxx) {
  expect_success_on_one_node_and_two(guest({"global_exit_with_cout"}), "result\nresult\n");
  EXPECT_EQ(run_command(guest({"mpi", "abort_with_cout"})).out, "result\n");
}

TEST(Guest, AChildSharesASharedWindowThatLiesBetweenPrivateBlocks) {
  expect_quiet_success(run_pair(guest({"mpi", "fork_shared", "end"})));
}

TEST(Guest, FinalizeIsNotTakenForABarrier) {
  for (const std::string nodes : {"1", "2"}) {
    const JobResult result = run_pair(guest({"mpi", "finalize_against_barrier"}), nodes);
    expect_failure(result, "is in a collective on");
    EXPECT_EQ(result.out, "");
  }
}

TEST(Guest, AFailureInAHandlerEndsTheJobThoughErrorsReturn) {
  SKIP_IF_SANITIZED("the sanitizer ends a process that runs out of memory");
  const JobResult result = run_pair(guest({"mpi", "fail_in_handler"}));
  EXPECT_EQ(result.status, 1) << result;
  EXPECT_THAT(result.err, testing::ContainsRegex("rank 1: [A-Za-z_]+: out of memory"));
}

TEST(Guest, MessagesArriveOnceWhenThereIsNoRoomForALane) {
  expect_quiet_success(run_pair(guest({"mpi", "no_room_for_a_lane", "end"})));
}

TEST(Guest, UcxChangesNeitherTheEnvironmentNorMremap) {
  expect_quiet_success(run_pair(guest({"environment", "mremap", "end"}), "2"));
}

TEST(Guest, StaticDataIsSharedThoughUcxsHooksAreOn) {
  expect_quiet_success(run_job(
      Words{"-n", "4", "--simulate-nodes", "2"} + guest({"shmem", "static_data", "use_shmem"}),
      {.env = {"UCX_MEM_EVENTS=yes"}}));
}

TEST(Guest, ASitesSettingsForUcxAreKept) {
  const ScratchFolder site;
  const auto log_with = [&](const std::string& settings) {
    write_file(site.path() / "ucx.conf", "UCX_LOG_LEVEL=debug\n" + settings);
    return run_pair(guest({"mpi", "private_memory", "end"}), "2",
                    {"UCX_CONFIG_DIR=" + site.path().string()})
        .out;
  };
  EXPECT_THAT(log_with(""), testing::HasSubstr("TX_SEG_SIZE=131072"));
  EXPECT_THAT(log_with("UCX_TCP_TX_SEG_SIZE=16k\n"),
              testing::Not(testing::HasSubstr("TX_SEG_SIZE=131072")));
}

TEST(Guest, AnotherUcxOnTheProgramsRunPathIsNotMixedIn) {
  const std::filesystem::path other =
      compiled("cc", "libuct.so.0", "int unlike_ours;", {"-shared"});
  const std::string program =
      compiled("mpicc", "with_run_path",
               "#include <mpi.h>\nint main(void) { return MPI_Init(0, 0) || MPI_Finalize(); }",
               {"-Wl,--disable-new-dtags,-rpath," + other.parent_path().string()});
  expect_quiet_success(run_pair({program}, "2", {"LD_LIBRARY_PATH"}));  // the installed copy alone
}

TEST(Guest, ARankThatComputesIsServedOnADeviceThatRaisesNoEvents) {
  SKIP_IF_SANITIZED("its runtime must be the first library");
  const std::string mute = compiled("cc", "mute.so", R"(
      #include <sys/eventfd.h>
      int ucp_worker_get_efd(void* worker, int* descriptor) { return (*descriptor = eventfd(0, 0)) < 0; })",
                                    {"-shared", "-fPIC"});
  expect_quiet_success(
      run_pair(Words{"-x", "LD_PRELOAD=" + mute} + guest({"shmem", "compute"}), "2"));
}

TEST(Guest, OnlyTheHeapIsSymmetricBetweenDifferentExecutables) {
  const std::string source = R"(
      #include <shmem.h>
      #include <stdio.h>
      long FIRST = 1, SECOND = 1;
      int main(void) {
        shmem_init();
        long* block = shmem_malloc(sizeof(long));
        if (shmem_my_pe() == 0) {
          printf("%d %d %d\n", shmem_addr_accessible(block, 1), shmem_addr_accessible(&flag, 1), shmem_ptr(&flag, 1) != 0);
          shmem_long_p(&flag, 42, 1);
        }
        shmem_barrier_all();
        return other != 1;
      })";
  for (const std::string build_id : {"-Wl,--build-id", "-Wl,--build-id=none"}) {
    const std::string one =
        compiled("oshcc", "one", source, {build_id, "-DFIRST=flag", "-DSECOND=other"});
    const std::string unlike =
        compiled("oshcc", "unlike", source, {build_id, "-DFIRST=other", "-DSECOND=flag"});
    copy_file(one, one + ".copy", std::filesystem::copy_options::overwrite_existing);
    expect_quiet_success(run_job({one, ":", one + ".copy"}), "1 1 1\n");
    for (const std::string nodes : {"1", "2"}) {
      const JobResult result = run_job({"--simulate-nodes", nodes, one, ":", unlike});
      expect_failure(result, "PE 1 runs another executable");
      EXPECT_EQ(result.out, "1 0 0\n");
    }
  }
}

TEST(Guest, MemcheckFindsNothingInACorrectProgram) {
  SKIP_IF_SANITIZED("Valgrind cannot run such a program");
  if (run_command({"sh", "-c", "command -v valgrind"}).status != 0)
    GTEST_SKIP() << "valgrind is not installed";
  const std::string program =
      compiled("mpicc", "checked",
               read_file(source_root() / "tests/process/programs/under_memcheck.c"), {"-g"});
  for (const std::string nodes : {"1", "2"}) {
    const JobResult result = run_job(
        {"-n", "2", "--simulate-nodes", nodes, "valgrind", "-q", "--error-exitcode=9", program},
        {.timeout = std::chrono::minutes(2)});
    EXPECT_EQ(result.status, 0) << result;
  }
}

}  // namespace
}  // namespace testing_support
