// A user's sanitizer, with an ordinary Isomer, reports the user's bugs and nothing else.
#include <gmock/gmock.h>

#include "support/folders.hpp"
#include "support/installed.hpp"
#include "support/run_job.hpp"
#include "support/sanitizers.hpp"

namespace testing_support {
namespace {

/// For a fault of LeakSanitizer's own: see docs/finding-bugs.md.
constexpr const char* tls_option = "ASAN_OPTIONS=intercept_tls_get_addr=0";

class UsersSanitizer : public testing::Test {
 protected:
  void expect_only_the_bug(const std::string& sanitizer, const std::string& bug,
                           const std::string& report) const {
    const JobResult built =
        run_command({installed_prefix() / "bin/mpicc", "-fsanitize=" + sanitizer, "-pthread",
                     source_root() / "tests/tools/programs/sanitized_user.c", "-o", program_});
    ASSERT_EQ(built.status, 0) << built;
    for (const char* const nodes : {"1", "2"}) {
      for (const char* const scenario : {"plain", "threads"}) {
        const JobResult clean = run(nodes, scenario);
        EXPECT_EQ(clean.status, 0) << nodes << " nodes, " << scenario;
        EXPECT_EQ(clean.err, "") << nodes << " nodes, " << scenario;
      }
    }
    EXPECT_THAT(run("1", bug).err, testing::HasSubstr(report));
  }

 private:
  JobResult run(const std::string& nodes, const std::string& scenario) const {
    return run_job({"-n", "2", "--simulate-nodes", nodes, program_, scenario},
                   {.env = {"LD_LIBRARY_PATH", tls_option, "TSAN_OPTIONS"}});
  }

  ScratchFolder folder_;
  std::string program_ = folder_.path() / "program";
};

TEST_F(UsersSanitizer, Address) {
  expect_only_the_bug("address", "overrun", "AddressSanitizer: global-buffer-overflow");
}

TEST_F(UsersSanitizer, Undefined) {
  expect_only_the_bug("undefined", "overflow", "signed integer overflow");
}

TEST_F(UsersSanitizer, Thread) {
  SKIP_IF_SANITIZED("ThreadSanitizer cannot share a process with AddressSanitizer");
  expect_only_the_bug("thread", "race", "ThreadSanitizer: data race");
}

}  // namespace
}  // namespace testing_support
