// Jobs on the two hosts of tests/support/soft_roce.sh.
#pragma once

#include <cstdlib>

#include "process/jobs.hpp"

namespace testing_support {

/// The machine is emulated, and some twenty times slower than its host.
constexpr std::chrono::minutes emulated_job_time{10};

enum class Placement { two_and_one, one_on_each };

/// The last rank is on the other host. The ranks lack the capabilities by which root
/// differs from a cluster's user in what a card lets it do.
inline JobResult run_on_hosts(const Words& command, const Words& env = {},
                              Placement placement = Placement::two_and_one) {
  Words job = placement == Placement::two_and_one ? Words{"--host", "near:2,far:1", "-n", "3"}
                                                  : Words{"--host", "near:1,far:1", "-n", "2"};
  if (const char* const other_ucx = std::getenv("OTHER_UCX")) {
    job = job + Words{"-x", std::string("LD_LIBRARY_PATH=") + other_ucx + "/lib"};
  }
  return run_job(job + Words{"setpriv", "--bounding-set=-sys_rawio,-ipc_lock"} + command,
                 {.env = env, .timeout = emulated_job_time});
}

}  // namespace testing_support
