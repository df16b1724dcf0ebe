// Running the scenarios of this folder's programs.
#pragma once

#include <gmock/gmock.h>

#include "support/run_job.hpp"

namespace testing_support {

inline Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

inline Words guest(const Words& scenarios) { return Words{job_program("guest")} + scenarios; }

inline JobResult run_pair(const Words& command, const std::string& nodes = "1",
                          const Words& env = {}) {
  return run_job(Words{"-n", "2", "--simulate-nodes", nodes} + command, {.env = env});
}

inline void expect_quiet_success(const JobResult& result, const std::string& out = "") {
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.out, out);
  EXPECT_EQ(result.err, "");
}

inline void expect_success_on_one_node_and_two(const Words& command, const std::string& out = "") {
  for (const std::string nodes : {"1", "2"}) {
    SCOPED_TRACE(nodes + " nodes");
    expect_quiet_success(run_pair(command, nodes), out);
  }
}

inline void expect_failure(const JobResult& result, const std::string& words) {
  EXPECT_EQ(result.status, 1) << result;
  EXPECT_THAT(result.err, testing::HasSubstr(words));
}

}  // namespace testing_support
