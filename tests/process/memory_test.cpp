// The memory that programs ask for. tests/verbs/ fills real cgroups.
#include <sys/syscall.h>
#include <unistd.h>

#include "process/jobs.hpp"
#include "support/sanitizers.hpp"

namespace testing_support {
namespace {

Words memory_scenario(const std::string& name) { return {job_program("memory_scenarios"), name}; }

TEST(ProgramsMemory, IsRefusedIfTheNodeCannotHoldItForAllRanks) {
  expect_quiet_success(run_pair(memory_scenario("too_much")));
}

TEST(ProgramsMemory, MayBeSparseInAHeapOfAGivenSize) {
  expect_quiet_success(run_pair(memory_scenario("sparse_heap"), "1", {"SHMEM_SYMMETRIC_SIZE=4T"}));
}

TEST(ProgramsMemory, GoesBackToTheSystemWhenItIsFreed) {
  SKIP_IF_SANITIZED("the sanitizer's own memory counts too");
  expect_quiet_success(run_pair(memory_scenario("give_back")));
}

TEST(ProgramsMemory, KeepsItsPagesInALoop) {
  SKIP_IF_SANITIZED("the sanitizer's own faults count too");
  expect_quiet_success(run_pair(memory_scenario("loop")));
}

TEST(ProgramsMemory, LiesOnItsOwnersNumaNode) {
  if (syscall(SYS_get_mempolicy, nullptr, nullptr, 0UL, nullptr, 0UL) != 0)
    GTEST_SKIP() << "the kernel allows no NUMA policies";
  expect_quiet_success(run_pair(Words{"--bind-to", "core"} + memory_scenario("placement")));
}

TEST(ProgramsMemory, MayBeLargerThanAnArena) {
  SKIP_IF_SANITIZED("the sanitizer needs terabytes of address space");
  expect_quiet_success(
      run_job(Words{"-n", "4", "sh", "-c", R"(ulimit -v 3000000; exec "$0" "$1")"} +
              memory_scenario("beyond_the_arena")));
}

}  // namespace
}  // namespace testing_support
