// `oshrun --strict` on programs/luck.cpp.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <ostream>

#include "support/run_job.hpp"

namespace testing_support {
namespace {

struct Luck {
  const char* scenario;
  const char* outcome;  // a regular expression
};

void PrintTo(const Luck& luck, std::ostream* stream) { *stream << luck.scenario; }

constexpr const char* wrong_answer = "it is not so that";

const std::vector<Luck> lucky_programs{
    {"flag_without_fence", wrong_answer},
    {"fence_for_quiet", wrong_answer},
    {"sync_for_barrier", wrong_answer},
    {"signal_for_another_put", wrong_answer},
    {"get_without_fence", wrong_answer},
    {"get_before_quiet", wrong_answer},
    {"fetch_before_quiet", wrong_answer},
    {"get_before_flush", wrong_answer},
    {"local_flush_for_flush", wrong_answer},
    {"notification_for_another_put", wrong_answer},
    {"notified_get_before_flush", wrong_answer},
    {"fetch_before_wait", wrong_answer},
    {"origin_reused",
     "rank 1: MPI_Win_unlock_all: the source of MPI_Put to the window's rank 0, 8 "
     "bytes .* changed"},
    {"receive_before_wait", wrong_answer},
    {"both_send_first", "deadlock.*MPI_Send .* --strict buffers no send"},
    {"broadcast_before_receive", "deadlock.*MPI_Bcast"},
    {"team_broadcast_before_put", "deadlock.*shmem_long_broadcast"},
};

class LuckyProgram : public testing::TestWithParam<Luck> {};

TEST_P(LuckyProgram, FailsUnderStrict) {
  JobResult result;
  // On a busy machine a rank may be held up for even longer than an operation.
  for (int seed = 0; seed < 3 && result.status == 0; ++seed) {
    result = run_job({"-n", "3", "--strict", job_program("luck"), GetParam().scenario},
                     {.env = {"ISOMER_STRICT_SEED=" + std::to_string(seed)}});
  }
  EXPECT_NE(result.status, 0) << result;
  EXPECT_THAT(result.err, testing::ContainsRegex(GetParam().outcome));
}

INSTANTIATE_TEST_SUITE_P(Strict, LuckyProgram, testing::ValuesIn(lucky_programs),
                         testing::PrintToStringParamName());

TEST(Strict, LetsTheRightTwinsPass) {
  for (const char* nodes : {"1", "2"}) {
    const JobResult result =
        run_job({"-n", "3", "--simulate-nodes", nodes, "--strict", job_program("luck")});
    EXPECT_EQ(result.status, 0) << result;
    EXPECT_EQ(result.err, "");
  }
}

}  // namespace
}  // namespace testing_support
