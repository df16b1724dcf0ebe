#include <gmock/gmock.h>

#include <map>
#include <sstream>
#include <string>

#include "support/folders.hpp"
#include "support/run_job.hpp"
#include "support/sanitizers.hpp"

namespace testing_support {
namespace {

/// bench/scale checks the result of each collective itself.
std::map<std::string, long> greatest_figures_of(int ranks) {
  const JobResult result =
      run_job({"-n", std::to_string(ranks), (build_root() / "bench/scale").string()},
              {.timeout = std::chrono::minutes(2)});
  EXPECT_EQ(result.status, 0) << result;
  std::map<std::string, long> figures;
  std::istringstream lines(result.out);
  std::string name;
  for (long size = 0, median = 0, greatest = 0; lines >> name >> size >> median >> greatest;) {
    EXPECT_EQ(size, ranks) << name;
    figures[name] = greatest;
  }
  return figures;
}

TEST(Scale, AJobOf256RanksRunsTheCollectivesOfBothFacesWithNoMoreDescriptorsEach) {
  SKIP_IF_SANITIZED("so many sanitized ranks take minutes");
  const auto small = greatest_figures_of(8);
  const auto large = greatest_figures_of(256);
  EXPECT_GT(small.at("collectives/descriptors"), 0);
  EXPECT_EQ(large.at("collectives/descriptors"), small.at("collectives/descriptors"));
}

}  // namespace
}  // namespace testing_support
