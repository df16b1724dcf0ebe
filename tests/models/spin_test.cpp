// Checks the Promela models in this folder with Spin: each whole, and then with each of its faults.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "support/folders.hpp"
#include "support/run_job.hpp"

namespace testing_support {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Verifier {
 public:
  explicit Verifier(const std::string& model) {
    const JobResult built =
        in_folder({"sh", "-c", R"(spin -a "$0" && gcc -O1 -w -DNFAIR=3 -o pan pan.c)",
                   source_root() / "tests/models" / model});
    EXPECT_EQ(built.status, 0) << built;
  }

  /// Searches every run for a failed assertion or a deadlock.
  std::string verdict(int fault, const Words& options = {}) const {
    Words command{"FAULT=" + std::to_string(fault), "./pan", "-w21"};
    command.insert(command.end(), options.begin(), options.end());
    return in_folder(command).out;
  }

 private:
  JobResult in_folder(Words command) const {
    command.insert(command.begin(), {"env", "-C", folder_.path()});
    return run_command(command, {.timeout = std::chrono::minutes(2)});
  }

  ScratchFolder folder_;
};

const auto is_proved = AllOf(HasSubstr("errors: 0"), Not(HasSubstr("too small")),
                             Not(HasSubstr("Search not completed")));
const auto breaks_an_assertion = HasSubstr("pan:1: assertion violated");
const auto gets_stuck = HasSubstr("pan:1: acceptance cycle");

bool has_spin() { return run_command({"sh", "-c", "command -v spin"}).status == 0; }

TEST(Spin, ALaneLosesNoPacketAndNoWakeUp) {
  if (!has_spin()) GTEST_SKIP() << "spin is not installed";
  const Verifier lane("lane.pml");
  const Words fairly{"-a", "-f"};  // also look for a weakly fair run that never reaches the goal
  EXPECT_THAT(lane.verdict(0, fairly), is_proved);
  for (const int fault : {1, 2})
    EXPECT_THAT(lane.verdict(fault, fairly), breaks_an_assertion) << fault;
  for (const int fault : {3, 4, 5, 6})
    EXPECT_THAT(lane.verdict(fault, fairly), gets_stuck) << fault;
}

TEST(Spin, AnRdmaLaneTakesWholeFramesHoweverTheirBytesLand) {
  if (!has_spin()) GTEST_SKIP() << "spin is not installed";
  const Verifier lane("rdma_lane.pml");
  const Words fairly{"-a", "-f"};
  EXPECT_THAT(lane.verdict(0, fairly), is_proved);
  for (const int fault : {1, 3}) EXPECT_THAT(lane.verdict(fault), breaks_an_assertion) << fault;
  for (const int fault : {2, 4, 5}) EXPECT_THAT(lane.verdict(fault, fairly), gets_stuck) << fault;
}

TEST(Spin, AnInboxDeliversEachMessageWholeAndInOrder) {
  if (!has_spin()) GTEST_SKIP() << "spin is not installed";
  const Verifier inbox("inbox.pml");
  EXPECT_THAT(inbox.verdict(0), is_proved);
  for (const int fault : {1, 2, 3, 4}) {
    EXPECT_THAT(inbox.verdict(fault, {"-E"}), breaks_an_assertion) << fault;  // or gets stuck
  }
  for (const int fault : {5, 6}) {
    EXPECT_THAT(inbox.verdict(fault), HasSubstr("pan:1: invalid end state")) << fault;
  }
}

TEST(Spin, WindowLocksExcludeAndNeverDeadlock) {
  if (!has_spin()) GTEST_SKIP() << "spin is not installed";
  const Verifier locks("window_locks.pml");
  EXPECT_THAT(locks.verdict(0), is_proved);
  for (const int fault : {1, 2}) EXPECT_THAT(locks.verdict(fault), breaks_an_assertion) << fault;
  for (const int fault : {3, 4, 5}) {
    EXPECT_THAT(locks.verdict(fault), HasSubstr("pan:1: invalid end state")) << fault;
  }
}

TEST(Spin, AKeptLockExcludesAndAlwaysComesBack) {
  if (!has_spin()) GTEST_SKIP() << "spin is not installed";
  const Verifier lock("kept_lock.pml");
  EXPECT_THAT(lock.verdict(0), is_proved);
  EXPECT_THAT(lock.verdict(1, {"-E"}), breaks_an_assertion);  // it can also get stuck
  for (const int fault : {2, 3}) {
    EXPECT_THAT(lock.verdict(fault), HasSubstr("pan:1: invalid end state")) << fault;
  }
}

}  // namespace
}  // namespace testing_support
