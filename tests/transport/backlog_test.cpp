#include "transport/backlog.hpp"

#include <gmock/gmock.h>

#include <string>

namespace isomer::transport {
namespace {

using Queue = Backlog::Queue;

/// Writes its name into a log with each step.
struct LoggedSend final : PendingSend {
  LoggedSend(std::string& shared_log, char letter, int steps = 1)
      : log(shared_log), name(letter), steps_left(steps) {}

  Step try_step() override {
    if (!has_room) return Step::stalled;
    log += name;
    return --steps_left == 0 ? Step::finished : Step::advanced;
  }
  void abandon() noexcept override { is_abandoned = true; }

  std::string& log;
  char name;
  int steps_left;
  bool has_room = true;
  bool is_abandoned = false;
};

TEST(Backlog, AFullPeerKeepsItsOrderAndHoldsUpNobodyElse) {
  std::string log;
  LoggedSend first(log, 'a');
  LoggedSend second(log, 'b');
  LoggedSend to_another(log, 'x');
  Backlog backlog;
  backlog.push({1}, Queue::active_messages, first);
  backlog.push({1}, Queue::active_messages, second);
  backlog.push({2}, Queue::active_messages, to_another);
  first.has_room = false;
  EXPECT_TRUE(backlog.poll());
  EXPECT_FALSE(backlog.poll());
  EXPECT_EQ(log, "x");
  EXPECT_TRUE(backlog.holds({1}, Queue::active_messages));
  EXPECT_FALSE(backlog.holds({1, 1}, Queue::active_messages));
  EXPECT_FALSE(backlog.holds({2}, Queue::active_messages));

  first.has_room = true;
  EXPECT_TRUE(backlog.poll());
  EXPECT_EQ(log, "xab");
  EXPECT_FALSE(backlog.has_backlog());
}

TEST(Backlog, ALongTransferDoesNotHoldUpAMessage) {
  std::string log;
  LoggedSend transfer(log, '-', 1000);
  LoggedSend message(log, 'm');
  Backlog backlog;
  backlog.push({1}, Queue::bulk_data, transfer);
  backlog.poll();
  backlog.push({1}, Queue::tagged_sends, message);
  while (backlog.poll()) {
  }
  EXPECT_EQ(log.size(), 1001U);
  EXPECT_LT(log.find('m'), 10U);
}

TEST(Backlog, AbandonsWhatIsLeftWhenItGoes) {
  std::string log;
  LoggedSend left(log, 'a');
  Backlog().push({1}, Queue::active_messages, left);
  EXPECT_TRUE(left.is_abandoned);
  EXPECT_EQ(log, "");
}

}  // namespace
}  // namespace isomer::transport
