#include "bench/applications.hpp"

#include <gtest/gtest.h>

namespace testing_support {
namespace {

using Applications = testing::TestWithParam<Application>;

TEST_P(Applications, GetTheRightAnswerOnOneNode) {
  expect_application_passes(GetParam(), {"-n", "3"});
}

TEST_P(Applications, GetTheRightAnswerOnTwoNodes) {
  expect_application_passes(GetParam(), {"-n", "4", "--simulate-nodes", "2"});
}

TEST_P(Applications, RaiseNoAlarmAndAreRightUnderStrict) {
  expect_application_passes(GetParam(), {"--strict", "-n", "4", "--simulate-nodes", "2"});
}

INSTANTIATE_TEST_SUITE_P(Bench, Applications, testing::ValuesIn(applications()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace testing_support
