// Faults that only a card shows. A job takes seconds to start here, so each plays many scenarios.
#include "support/folders.hpp"
#include "verbs/hosts.hpp"

namespace testing_support {
namespace {

using testing::HasSubstr;

Words card_scenarios(const Words& names) {
  return Words{(build_root() / "tests/verbs/card_scenarios").string(), "static_data"} + names +
         Words{"describe"};
}

Words with_locked_memory(int mebibytes) {
  return {"prlimit", "--memlock=" + std::to_string(mebibytes << 20)};
}

const Words every_fault{"constants", "heap", "allocated", "own_segment", "fork", "atomics"};

TEST(Card, MovesTheRightBytesAndNoRankListensOnTcp) {
  const JobResult result = run_on_hosts(card_scenarios(every_fault));
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.err, "");
  EXPECT_THAT(result.out, HasSubstr("card 1, TCP 0\n"));
  EXPECT_THAT(result.out, HasSubstr("unpinned\n"));
}

TEST(Card, MovesTheRightBytesWithUcxsHooksAndThresholdSetByTheUser) {
  const JobResult result =
      run_on_hosts(card_scenarios(every_fault), {"UCX_MEM_EVENTS=yes", "UCX_ZCOPY_THRESH=1k"});
  EXPECT_EQ(result.status, 0) << result;
}

TEST(Card, WhatItMayNotPinGoesByMessages) {
  expect_quiet_success(run_on_hosts(with_locked_memory(128) + card_scenarios(every_fault)),
                       "card 1, TCP 0\n");
}

TEST(Card, IsPassedOverIfItMayNotPinItsBuffers) {
  const JobResult result = run_on_hosts(with_locked_memory(8) + card_scenarios({}));
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.out, "card 0, TCP 1\n");
  EXPECT_THAT(result.err,
              testing::MatchesRegex("isomer: rank 0: warning: [^\n]*ulimit -l is 8192\n"));
}

TEST(Card, NamesTheLimitOnLockedMemoryIfThereIsNoOtherWay) {
  expect_failure(run_on_hosts(with_locked_memory(8) + card_scenarios({}), {"UCX_TLS=rc"}),
                 "(see the limit on locked memory, ulimit -l)");
}

TEST(Card, WorksBesideARankThatHasNone) {
  const Words second_has_none{"sh", "-c",
                              R"([ $PMIX_RANK != 1 ] || export UCX_TLS=tcp; exec "$0" "$@")"};
  const JobResult result = run_on_hosts(second_has_none + card_scenarios({"atomics"}));
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.out, "card 1, TCP 1\n");
  EXPECT_THAT(
      result.err,
      testing::MatchesRegex(
          "isomer: rank 1: warning: using TCP, since UCX does not offer the card rxe0[^\n]*\n"));
}

TEST(Card, IsLeftAloneIfTheSitesConfigurationSaysSo) {
  const ScratchFolder site;
  write_file(site.path() / "ucx.conf", "UCX_TLS=tcp\nUCX_WARN_UNUSED_ENV_VARS=n\n");
  expect_quiet_success(run_on_hosts(card_scenarios({}), {"UCX_CONFIG_DIR=" + site.path().string(),
                                                         "ISOMER_NETWORK=messages"}),
                       "card 0, TCP 1\n");
}

TEST(Card, LeavesTheProcessAsItFoundIt) {
  expect_quiet_success(
      run_on_hosts(guest({"close_streams", "environment", "mremap", "fork", "private_memory",
                          "shmem_at_exit", "static_data", "compute", "check_streams", "end"})));
}

}  // namespace
}  // namespace testing_support
