#include <gmock/gmock.h>

#include <string>

#include "support/run_job.hpp"

namespace testing_support {
namespace {

void expect_shmem_error(const std::string& mistake, const std::string& pattern,
                        const std::string& when = "") {
  const JobResult result = run_job({"-n", "2", job_program("shmem_misuse"), mistake, when});
  EXPECT_EQ(result.status, 1) << mistake << result;
  EXPECT_THAT(result.err, testing::ContainsRegex(pattern)) << mistake;
}

TEST(ShmemMisuse, CallsOutsideTheLibrarysLife) {
  for (const std::string call : {"put", "barrier", "quiet", "malloc", "finalize"}) {
    expect_shmem_error(call, "rank [01]: shmem_[a-z_]+: called before shmem_init", "before");
    if (call == "finalize") continue;
    expect_shmem_error(call, "rank [01]: shmem_[a-z_]+: called .*after shmem_finalize", "after");
  }
}

TEST(ShmemMisuse, OnlyTheChecksMindASecondFinalize) {
  const JobResult plain = run_job({"-n", "2", job_program("shmem_misuse"), "finalize", "after"});
  EXPECT_EQ(plain.status, 0) << plain;
  EXPECT_EQ(plain.err, "");
  const JobResult checked =
      run_job({"--check", "-n", "2", job_program("shmem_misuse"), "finalize", "after"});
  EXPECT_EQ(checked.status, 1) << checked;
  EXPECT_THAT(checked.err, testing::HasSubstr("check: shmem_finalize has been called more often"));
}

TEST(ShmemMisuse, PesOutOfRange) {
  expect_shmem_error("pe", "rank 1: shmem_long_p: PE 2 is out of range");
  expect_shmem_error("context_pe", "rank 1: shmem_ctx_long_g: PE -1 is out of range");
  expect_shmem_error("quiet_pe", "rank 1: shmem_pe_quiet: PE 9 is out of range");
  expect_shmem_error("root", "rank 1: shmem_long_broadcast: PE_root 2 is out of range");
  expect_shmem_error("active_set", "rank 1: shmem_barrier: .*logPE_stride 1.* no active set");
  expect_shmem_error("outsider", "rank 1: shmem_barrier: this PE is not in the active set");
}

TEST(ShmemMisuse, BadAddresses) {
  expect_shmem_error(
      "private",
      "rank 1: shmem_long_put: address 0x.* is not symmetric.*, called at misuse.cpp:[0-9]+\n");
  expect_shmem_error("private_wait",
                     "rank 1: shmem_long_wait_until: address 0x.* is not symmetric");
  expect_shmem_error("misaligned",
                     "rank 1: shmem_long_atomic_inc: address words\\+4 on PE 0 is misaligned");
  expect_shmem_error("free_static",
                     "rank .: shmem_free: address words is not in the symmetric heap");
  expect_shmem_error("free_twice", "rank .: shmem_free: address heap\\+0x.* already freed");
  expect_shmem_error("null_result", "rank 1: shmem_ctx_create: ctx is a null pointer");
}

TEST(ShmemMisuse, BadCountsAndOperators) {
  expect_shmem_error("count", "rank 1: shmem_long_put: [0-9]+ elements of 8 bytes overflow");
  expect_shmem_error("stride", "rank 1: shmem_long_iget: 2 strides of [0-9]+ elements overflow");
  expect_shmem_error("nreduce", "rank 1: shmem_long_sum_to_all: nreduce -1 is negative");
  expect_shmem_error("sig_op", "rank 1: shmem_putmem_signal: sig_op 9 is neither");
  expect_shmem_error("cmp", "rank 1: shmem_long_test: cmp 0 is none");
}

TEST(ShmemMisuse, BadHandles) {
  expect_shmem_error("invalid_context", "rank 1: shmem_ctx_long_p: .* SHMEM_CTX_INVALID");
  expect_shmem_error("dead_context", "rank 1: shmem_ctx_long_p: context 0x.* has been destroyed");
  expect_shmem_error("invalid_team", "rank 1: shmem_team_sync: .* SHMEM_TEAM_INVALID");
  expect_shmem_error("dead_team", "rank .: shmem_team_sync: team 0x.* has been destroyed");
  expect_shmem_error("destroy_world", "rank 1: shmem_team_destroy: SHMEM_TEAM_WORLD cannot");
}

TEST(ShmemMisuse, WhatWouldOtherwiseHang) {
  expect_shmem_error("lock_twice", "rank 1: shmem_set_lock: this PE already holds the lock");
  expect_shmem_error("free_lock", "rank 1: shmem_clear_lock: this PE does not hold the lock");
  expect_shmem_error("others_lock", "rank 1: shmem_clear_lock: this PE does not hold the lock");
  expect_shmem_error("dirty_lock", "rank 1: shmem_set_lock: the lock at words was not set to 0");
  expect_shmem_error("early_finalize", "shmem_(finalize|barrier_all): .* in a collective on");
}

TEST(ShmemMisuse, AnEarlyFinalizeIsReportedAcrossNodes) {
  for (const auto& [pes, nodes] : {std::pair{"2", "2"}, {"3", "3"}, {"4", "2"}}) {
    const JobResult result = run_job(
        {"-n", pes, "--simulate-nodes", nodes, job_program("shmem_misuse"), "early_finalize"});
    EXPECT_EQ(result.status, 1) << result;
    EXPECT_THAT(result.err,
                testing::ContainsRegex("shmem_(finalize|barrier_all): .* in a collective on"));
  }
}

}  // namespace
}  // namespace testing_support
