// `oshrun --shared-malloc`, from the installed copy, whose path has spaces.
#include <gmock/gmock.h>

#include "process/jobs.hpp"
#include "support/folders.hpp"
#include "support/installed.hpp"
#include "support/sanitizers.hpp"

namespace testing_support {
namespace {

using testing::HasSubstr;

/// Prints whether a large block is shared. With an argument it writes past the end of that block.
constexpr const char* probing_program = R"(
  #include <mpi.h>
  #include <stdio.h>
  #include <stdlib.h>
  int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    char* block = aligned_alloc(64, 1 << 20);
    block[argc > 1 ? 1 << 20 : 0] = 1;
    unsigned long start = 0, end = 0;
    char line[4096], access[5] = "";
    FILE* maps = fopen("/proc/self/maps", "r");
    while (end <= (unsigned long)block && fgets(line, sizeof line, maps))
      sscanf(line, "%lx-%lx %4s", &start, &end, access);
    fclose(maps);
    puts(access[3] == 's' ? "shared" : "private");
    MPI_Finalize();
    free(block);
  })";

class SharedMalloc : public testing::Test {
 protected:
  void SetUp() override { SKIP_IF_SANITIZED("the sanitizer's allocator stays in charge"); }

  static JobResult run(const Words& command, const Words& env = {}) {
    return run_command(
        Words{installed_prefix() / "bin/oshrun", "--shared-malloc", "-n", "2"} + command,
        {.env = env});
  }

  static Words playing(const Words& scenarios) {
    return Words{job_program("malloc_scenarios")} + scenarios;
  }

  static Words within_mpi(const Words& scenarios) {
    return playing(Words{"start"} + scenarios + Words{"end"});
  }
};

TEST_F(SharedMalloc, ServesLargeBlocksFromEveryCall) {
  expect_quiet_success(run(within_mpi({"every_call", "left_to_the_c_library", "communicating"})));
}

TEST_F(SharedMalloc, IsOffUnlessAskedFor) {
  expect_quiet_success(run_pair(within_mpi({"stays_private"})));
}

TEST_F(SharedMalloc, KeepsDataAndHolesThroughRealloc) {
  expect_quiet_success(run(within_mpi({"sparse_blocks", "resizing"})));
}

TEST_F(SharedMalloc, GivesFreedMemoryBack) {
  expect_quiet_success(run(within_mpi({"giving_back"})));
}

TEST_F(SharedMalloc, GivesAChildItsOwnCopy) {
  expect_quiet_success(
      run(within_mpi({"forking", "forking_with_an_early_handler", "many_blocks"})));
}

TEST_F(SharedMalloc, ServesThreadsAtAnyMoment) { expect_quiet_success(run(playing({"threads"}))); }

TEST_F(SharedMalloc, HasBlocksThatOutliveTheLibrary) {
  expect_quiet_success(run(playing({"outliving_mpi"})));
  expect_quiet_success(run(playing({"starting_twice"})));
}

TEST_F(SharedMalloc, WorksBetweenNodes) {
  const Words program = within_mpi({"communicating"});
  expect_quiet_success(
      run(Words{"--simulate-nodes", "2"} + program + Words{":", "-n", "2"} + program));
}

TEST_F(SharedMalloc, ReachesOtherHosts) {
  const Words on_near{source_root() / "tests/support/two_hosts.sh"};
  if (run_command(on_near + Words{"sh", "-c", "command -v mpirun.openmpi"}).status != 0)
    GTEST_SKIP() << "this needs mpirun.openmpi, ip and the right to make namespaces";
  const JobResult result = run_command(on_near +
                                       Words{installed_prefix() / "bin/oshrun", "--shared-malloc",
                                             "--host", "near:2,far:2", "-n", "4"} +
                                       within_mpi({"every_call", "communicating"}));
  EXPECT_EQ(result.status, 0) << result;
}

TEST_F(SharedMalloc, LeavesAloneWhatItCannotHelp) {
  expect_quiet_success(run(playing({"stays_private"})));
  expect_quiet_success(run({"sh", "-c", "seq 100000 | sort | tail -n 1"}), "99999\n99999\n");
  expect_quiet_success(run(Words{"prlimit", "--data=4000000000"} + within_mpi({"stays_private"})));
}

TEST_F(SharedMalloc, NamesWhatItCannotDo) {
  expect_failure(run(within_mpi({"freeing_twice"})), "is not from malloc, or was freed before");
  expect_failure(run(within_mpi({"forking_on_a_shared_stack"})), "stack is in shared memory");
  const JobResult uninstalled = run_job({"--shared-malloc", "true"});
  EXPECT_NE(uninstalled.status, 0);
  EXPECT_THAT(uninstalled.err, HasSubstr("libisomer_malloc.so, which is missing"));
}

TEST_F(SharedMalloc, ComesAfterWhatTheUserPreloads) {
  const JobResult result = run({"printenv", "LD_PRELOAD"}, {"LD_PRELOAD=libm.so.6"});
  EXPECT_THAT(result.out, testing::StartsWith("libm.so.6:libisomer_malloc.so\n"));
}

TEST_F(SharedMalloc, LeavesASanitizerInCharge) {
  const std::string program =
      compiled("mpicc", "malloc_asan", probing_program, {"-fsanitize=address"});
  const Words env{"ASAN_OPTIONS=intercept_tls_get_addr=0"};  // see docs/finding-bugs.md
  expect_quiet_success(run({program}, env), "private\nprivate\n");
  EXPECT_THAT(run({program, "overrun"}, env).err, HasSubstr("heap-buffer-overflow"));
}

TEST_F(SharedMalloc, ServesAProgramOfAnotherMpi) {
  if (run_command({"sh", "-c", "command -v mpicc.mpich"}).status != 0)
    GTEST_SKIP() << "mpicc.mpich is not installed";
  expect_quiet_success(run({compiled("mpicc.mpich", "malloc_mpich", probing_program)}),
                       "shared\nshared\n");
}

TEST_F(SharedMalloc, ServesFortransAllocate) {
  if (!has_fortran()) GTEST_SKIP() << "built without Fortran";
  const ScratchFolder folder;
  const std::string program = folder.path() / "allocate";
  const JobResult built =
      run_command({installed_prefix() / "bin/mpifort", "-o", program,
                   source_root() / "tests/shared_malloc/programs/allocate.f90"});
  ASSERT_EQ(built.status, 0) << built;
  expect_quiet_success(run({program}), "1600000 400000\n");
}

}  // namespace
}  // namespace testing_support
