#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/run_job.hpp"

namespace {

using testing::HasSubstr;
using testing_support::job_program;
using testing_support::run_job;

TEST(MpiSurroundings, FinalizeDeletesTheAttributesOfSelfFirstAndNewestFirst) {
  const auto result = run_job({"-n", "2", job_program("mpi_surroundings"), "ending"});
  EXPECT_EQ(result.out, "newer older world \nnewer older world \n") << result;
}

TEST(MpiSurroundings, EachProgramOfAJobKnowsHowItWasLaunched) {
  const std::string program = job_program("mpi_surroundings");
  const auto result =
      run_job({"-n", "1", program, "launch", ":", "-n", "2", program, "launch", "b"});
  EXPECT_THAT(result.out, HasSubstr("0 maxprocs=1 argv=launch maxprocs=absent \n")) << result;
  EXPECT_THAT(result.out, HasSubstr("1 maxprocs=2 argv=launch b maxprocs=absent \n")) << result;
}

TEST(MpiSurroundings, SplitsByTypeFollowTheNodes) {
  const auto split = [](const char* type) {
    return run_job({"-n", "3", "--simulate-nodes", "2", job_program("mpi_surroundings"), type}).out;
  };
  EXPECT_THAT(split("shared"), testing::AllOf(HasSubstr("1 mpi_hw"), HasSubstr("2 mpi_hw")));
  EXPECT_THAT(split("unguided"), HasSubstr("2 mpi_hw_resource_type=hwloc://Machine"));
}

}  // namespace
