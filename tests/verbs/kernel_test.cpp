// These change the kernel's settings or need its namespaces, so they run in the emulated machine.
#include <sstream>

#include "support/folders.hpp"
#include "verbs/hosts.hpp"

namespace testing_support {
namespace {

/// Runs `script`, in which "$@" starts four ranks that allocate and touch until they are refused.
/// Each kind of allocation must have got between `least` and `most` MiB in all.
void expect_to_fill(const std::string& script, long least, long most) {
  const JobResult result = run_command({"sh", "-ec", script, "sh", oshrun_path(), "-n", "4",
                                        job_program("memory_scenarios"), "fill"},
                                       {.timeout = emulated_job_time});
  ASSERT_EQ(result.status, 0) << result;
  std::istringstream lines(result.out);
  int kinds = 0;
  for (long granted = 0; lines >> granted; ++kinds) {
    EXPECT_THAT(granted, testing::AllOf(testing::Ge(least), testing::Le(most)));
  }
  EXPECT_EQ(kinds, 3);
}

TEST(Kernel, ACgroupIsFilledWithoutTheOomKiller) {
  expect_to_fill(R"(cd /sys/fs/cgroup; echo +memory >cgroup.subtree_control; mkdir -p job/task
                    echo 256M >job/memory.max; echo $$ >job/task/cgroup.procs; exec "$@")",
                 160, 256);
}

TEST(Kernel, SharedMallocLeavesLessRoom) {
  const std::string allocator = build_root() / "src/shared_malloc/libisomer_malloc.so";
  expect_to_fill("export LD_PRELOAD=" + allocator + R"(
                  cd /sys/fs/cgroup; echo +memory >cgroup.subtree_control; mkdir malloc
                  echo 176M >malloc/memory.max; echo $$ >malloc/cgroup.procs
                  exec "$1" "$2" "$3" "$4" hold_malloc "$5")",
                 16, 96);
}

TEST(Kernel, OtherSharedMemoryLeavesLessRoom) {
  const JobResult result = run_command(
      {"sh", "-ec", R"(cd /sys/fs/cgroup; echo +memory >cgroup.subtree_control; mkdir other
                       echo 256M >other/memory.max; echo $$ >other/cgroup.procs; exec "$0" "$1")",
       job_program("memory_scenarios"), "beside_shared_memory"},
      {.timeout = emulated_job_time});
  expect_quiet_success(result);
}

TEST(Kernel, RanksWithCgroupsOfTheirOwnEachFillTheirs) {
  expect_to_fill(R"(cd /sys/fs/cgroup; echo +memory >cgroup.subtree_control
                    exec "$1" "$2" "$3" sh -c 'mkdir rank$$; echo 64M >rank$$/memory.max
                                               echo $$ >rank$$/cgroup.procs; exec "$0" "$1"' "$4" "$5")",
                 160, 256);
}

TEST(Kernel, StrictAccountingGivesNoBusError) {
  expect_to_fill(R"(cd /proc/sys/vm; trap 'echo 0 >overcommit_memory' EXIT
                    awk '/Committed_AS/ { print $2 + 400000 }' /proc/meminfo >overcommit_kbytes
                    echo 2 >overcommit_memory; "$@")",
                 100, 400);
}

TEST(Kernel, LargeBlocksGetHugePagesWhereTheyAreGivenOnRequest) {
  const char* const script = R"(cd /sys/kernel/mm/transparent_hugepage
                                trap 'echo never >shmem_enabled' EXIT
                                echo advise >shmem_enabled; "$0" "$1")";
  expect_quiet_success(
      run_command({"sh", "-ec", script, job_program("memory_scenarios"), "huge_pages"},
                  {.timeout = emulated_job_time}));
}

TEST(Kernel, EachRankMayHaveAPidNamespaceOfItsOwn) {
  const Words container{"unshare", "--pid", "--fork", "--mount-proc"};
  expect_quiet_success(
      run_job(Words{"-n", "2"} + container +
                  guest({"mpi", "shmem", "private_memory", "use_shmem", "size", "end"}),
              {.timeout = emulated_job_time}),
      "size 2\n");
}

}  // namespace
}  // namespace testing_support
