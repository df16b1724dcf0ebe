// What must not grow with the job.
#include <gmock/gmock.h>
#include <unistd.h>

#include <cstdlib>
#include <sstream>
#include <string>

#include "mpi_device/state.hpp"
#include "support/run_job.hpp"
#include "support/sanitizers.hpp"

namespace testing_support {
namespace {

constexpr int few_ranks = 12;
constexpr int many_ranks = 48;
constexpr int added_ranks = many_ranks - few_ranks;

struct Cost {
  long empty_poll = 0;
  long heap = 0;
  long arena = 0;
};

/// With four lanes, small jobs already have more senders than lanes. Freed blocks in malloc's
/// cache would count as used, and so would its arena for the progress thread, which runs by chance.
Cost cost_after(const std::string& pattern, int ranks) {
  const JobResult result =
      run_job({"-n", std::to_string(ranks), job_program("all_to_all"), pattern},
              {.env = {"ISOMER_LANES=4", "ISOMER_POLLING",
                       "GLIBC_TUNABLES=glibc.malloc.tcache_count=0:glibc.malloc.arena_max=1"}});
  EXPECT_EQ(result.status, 0) << result;
  Cost cost;
  std::string label;
  long memory = 0;
  std::istringstream line(result.out);
  line >> label >> memory >> label >> cost.empty_poll >> label >> cost.heap >> label >> cost.arena;
  EXPECT_FALSE(line.fail()) << result;
  return cost;
}

TEST(DeviceScale, MoreRanksAddNoSharedMemoryEachAndNothingToAnEmptyPoll) {
  SKIP_IF_SANITIZED("the sanitizer adds instructions to a poll");
  const Cost small = cost_after("all", few_ranks);
  const Cost large = cost_after("all", many_ranks);
  // A lane in use takes two pages or more. The inbox is still filling in jobs this small.
  EXPECT_LT(large.arena - small.arena, added_ranks * sysconf(_SC_PAGESIZE));
  if (small.empty_poll == 0) GTEST_SKIP() << "instructions are counted only on x86-64";
  EXPECT_LE(std::abs(large.empty_poll - small.empty_poll), small.empty_poll / 10);
}

TEST(DeviceScale, ASenderKeepsNoRecordForEachOfItsReceivers) {
  SKIP_IF_SANITIZED("mallinfo does not see the sanitizer's heap");
  // So many that their records would dwarf the 2 KiB which a rank's first long waits may take.
  constexpr int ranks = 128;
  const long growth = cost_after("star", ranks).heap - cost_after("star", few_ranks).heap;
  EXPECT_LT(growth, (ranks - few_ranks) * static_cast<long>(sizeof(isomer::device::Peer)) / 2);
}

TEST(DeviceScale, ThePairPolicyIsRefusedInAJobOfThree) {
  const JobResult result =
      run_job({"-n", "3", job_program("all_to_all")}, {.env = {"ISOMER_POLLING=pair"}});
  EXPECT_NE(result.status, 0);
  EXPECT_THAT(result.err, testing::HasSubstr("MPI_Init: ISOMER_POLLING is 'pair', which listens"));
}

}  // namespace
}  // namespace testing_support
