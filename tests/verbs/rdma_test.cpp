// MPI and OpenSHMEM over a card's reads and writes.
#include <map>
#include <sstream>

#include "support/folders.hpp"
#include "verbs/hosts.hpp"

namespace testing_support {
namespace {

using testing::HasSubstr;

TEST(Rdma, BuffersMayBeRemappedDetachedAndFenced) {
  expect_quiet_success(run_on_hosts(
      {job_program("rdma_scenarios"), "global", "reuse", "shared", "cache", "detached", "fences"}));
}

TEST(Rdma, IsNamedByIsomerInfo) {
  const JobResult result = run_command({(build_root() / "tools/isomer/isomer").string(), "info"},
                                       {.timeout = emulated_job_time});
  EXPECT_THAT(result.out, testing::ContainsRegex("rxe0:1 \\([^\n]*rc_verbs[^\n]*\\), by RDMA\n"));
}

/// A receive is a packet that a processor has to handle. By messages, 1 MiB takes over a hundred.
TEST(Long, DataPassesTheTargetsProcessorBy) {
  const JobResult result = run_on_hosts({(build_root() / "bench/network").string(), "--count-only"},
                                        {}, Placement::one_on_each);
  ASSERT_EQ(result.status, 0) << result;
  const std::map<std::string, double> most_receives{{"message", 4},
                                                    {"strided_message", 16},
                                                    {"broadcast", 4},
                                                    {"put_flush", 0.5},
                                                    {"get_flush", 0.5}};
  std::istringstream lines(result.out.substr(result.out.find('\n')));
  int rows = 0;
  std::string name;
  for (double size = 0, packets = 0, receives = 0; lines >> name >> size >> packets >> receives;) {
    if (!most_receives.contains(name)) continue;
    EXPECT_LE(receives, size == 8 ? 0.5 : most_receives.at(name)) << name << ' ' << size;
    ++rows;
  }
  EXPECT_EQ(rows, 9) << result;
}

TEST(Long, ARankThatDiesDuringAPullIsNamed) {
  const JobResult result = run_on_hosts({job_program("rdma_scenarios"), "die"});
  EXPECT_NE(result.status, 0);
  EXPECT_THAT(result.err, HasSubstr("rank 2")) << result;
}

}  // namespace
}  // namespace testing_support
