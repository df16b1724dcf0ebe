// The limits of docs/limits.md: the system's, and those of Isomer's own that no other suite meets.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include "support/run_job.hpp"
#include "support/sanitizers.hpp"

namespace testing_support {
namespace {

/// In `script`, $0 is the launcher and $1 the program.
JobResult run_limited(const std::string& script) {
  return run_command(
      {"bash", "-c", "ulimit -c 0; " + script, oshrun_path(), job_program("meet_limits")});
}

JobResult with_ranks_under(const std::string& limit, int nodes) {
  return run_limited(R"("$0" -n 2 --simulate-nodes )" + std::to_string(nodes) +
                     " bash -c 'ulimit " + limit + R"(; exec "$0"' "$1")");
}

/// `limit` is such as "-n 5".
void expect_named(const std::string& limit, const JobResult& result) {
  EXPECT_THAT(result.status, testing::AnyOf(1, 2)) << limit << result;
  EXPECT_THAT(result.err, testing::ContainsRegex("ulimit[^\n]* " + limit.substr(0, 2))) << limit;
}

class SystemLimits : public testing::Test {
  void SetUp() override {
    SKIP_IF_SANITIZED("the sanitizer needs terabytes of address space, and descriptors of its own");
  }
};

TEST_F(SystemLimits, AreNamedByTheLauncher) {
  for (const std::string limit :
       {"-n 20", "-v 16000", "-v 24000", "-d 4000", "-d 9100", "-d 12000"}) {
    expect_named(limit, run_limited("ulimit -s 8192 " + limit + R"(; "$0" -n 2 "$1")"));
  }
}

TEST_F(SystemLimits, AreNamedByRanks) {
  for (const std::string limit : {"-n 5", "-n 8", "-v 26000", "-d 2500", "-d 6000", "-f 100"}) {
    expect_named(limit, with_ranks_under(limit + " -s 8192", 1));
  }
}

TEST_F(SystemLimits, AreNamedByTheNetwork) {
  for (const std::string limit : {"-n 9", "-n 13", "-n 17", "-d 18000", "-d 36000"}) {
    expect_named(limit, with_ranks_under(limit + " -s 8192", 2));
  }
}

TEST_F(SystemLimits, OnThreadsAreNamed) {
  // Root is exempt, so it becomes a user who runs nothing else and may still read the build folder.
  const std::string user = getuid() != 0 ? ""
                                         : "setpriv --reuid 54321 --inh-caps +dac_read_search "
                                           "--ambient-caps +dac_read_search ";
  if (run_limited(user + "true").status != 0) GTEST_SKIP() << "root cannot become another user";
  for (const std::string limit : {"-u 1", "-u 3", "-u 6"}) {
    const std::string script = "bash -c 'ulimit " + limit + R"(; exec "$0" -n 2 "$1"' "$0" "$1")";
    expect_named(limit, run_limited(user + script));
  }
}

TEST_F(SystemLimits, MayDifferBetweenTheRanksOfANode) {
  for (const std::string limit : {"-v 2000000", "-f 100000"}) {
    const JobResult result =
        run_limited(R"("$0" "$1" : bash -c 'ulimit )" + limit + R"(; exec "$0"' "$1" : "$1")");
    EXPECT_EQ(result.status, 0) << limit << result;
  }
}

void expect_refusal(const JobResult& result, const std::string& last_accepted,
                    const std::string& message) {
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, testing::EndsWith(last_accepted + "\n"));
  EXPECT_THAT(result.err, testing::HasSubstr(message));
}

TEST(OwnLimits, OnTags) {
  expect_refusal(run_limited(R"("$1" tags)"), "2147483647", "tag -2147483648 is negative");
  expect_refusal(run_limited(R"("$1" 'string tags')"), "1024", "1025 characters");
}

TEST(OwnLimits, OnNestingKeepWithinASmallStack) {
  expect_refusal(run_limited(R"(ulimit -s 2048; "$1" nesting)"), "2048", "nested 2048 deep");
}

TEST(OwnLimits, OnWindows) {
  expect_refusal(run_limited(R"("$1" windows)"), "32760", "32760 windows");
}

TEST(OwnLimits, OnCommunicatorsLieBeyondSixteenBits) {
  const JobResult result = run_limited(R"("$1" communicators)");
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.out, "70000\n");
}

}  // namespace
}  // namespace testing_support
