// The rank suites of the other folders, with default settings, on two hosts that have a card.
#include "verbs/hosts.hpp"

namespace testing_support {
namespace {

class Suite : public testing::TestWithParam<const char*> {};

TEST_P(Suite, PassesOnTwoHosts) {
  const JobResult result = run_on_hosts({job_program(std::string(GetParam()) + "_test")});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.out, testing::HasSubstr("[       OK ]"));
}

const auto name_of_suite = [](const testing::TestParamInfo<const char*>& suite) {
  return std::string(suite.param);
};

INSTANTIATE_TEST_SUITE_P(Short, Suite, testing::Values("shmem", "mpi_collectives"), name_of_suite);

/// `scripts/test-verbs --short` leaves these out.
INSTANTIATE_TEST_SUITE_P(Long, Suite,
                         testing::Values("rma", "shmem_threads", "collectives", "mpi_device",
                                         "windows", "window_threads", "matching_model",
                                         "mpi_derived_types", "mpi_schedules", "mpi_communicators",
                                         "directory"),
                         name_of_suite);

class Policy : public testing::TestWithParam<const char*> {};

TEST_P(Policy, FindsMessagesFromAnotherHost) {
  const std::string policy = GetParam();
  const JobResult result =
      run_on_hosts({job_program("point_to_point_test")}, {"ISOMER_POLLING=" + policy},
                   policy == "pair" ? Placement::one_on_each : Placement::two_and_one);
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.out, testing::HasSubstr("[       OK ]"));
}

INSTANTIATE_TEST_SUITE_P(Long, Policy,
                         testing::Values("naive", "fair", "cached", "posted", "pair", "doorbell"),
                         name_of_suite);

}  // namespace
}  // namespace testing_support
