#include "rma/channel.hpp"

#include <chrono>

#include "progress/wait.hpp"
#include "rma/fixture.hpp"
#include "rma/message.hpp"
#include "rma/node/transport.hpp"

namespace isomer::rma {
namespace {

/// Counts each sender's numbered messages, on a topic that only the MPI device would use.
class Channel : public RmaTest {
 protected:
  static std::size_t payload_size(int number) {
    return number % 50 == 0 ? max_payload : static_cast<std::size_t>(number % 100);
  }

  static void count_message(int sender, ConstBytes message) {
    const int number = take_header<int>(message);
    const bool is_right = number == counts[sender]++ && message.size() == payload_size(number) &&
                          std::memcmp(message.data(), payload.data(), message.size()) == 0;
    wrong += is_right ? 0 : 1;
    ++received;
  }

  static void send_numbered(int rank, int count) {
    const ProgressGuard guard;
    for (int number = 0; number < count; ++number) {
      send(rank, Topic::device, bytes_of(number), std::span(payload).first(payload_size(number)));
    }
  }

  static void listen(Handler handler) {
    const ProgressGuard guard;
    counts.clear();
    received = 0;
    set_handler(Topic::device, handler);
  }

  void TearDown() override {
    EXPECT_EQ(wrong, 0);
    listen(nullptr);
    RmaTest::TearDown();
  }

  static inline const std::vector<std::byte> payload = pattern(max_payload, 1);
  static inline std::map<int, int> counts;
  static inline std::atomic<int> received;
  static inline int wrong;
};

TEST_F(Channel, KeepsEachSendersOrderThroughAFullInbox) {
  constexpr int count = 3000;
  listen(count_message);
  for (int rank = 0; rank < job::size(); ++rank) send_numbered(rank, count);
  wait_until([] { return received == count * job::size(); });
  EXPECT_EQ(counts[next_rank()], count);
}

TEST_F(Channel, WorksOffABacklogWhileTheSenderComputes) {
  constexpr int count = 3000;
  listen(count_message);
  if (job::rank() == 0) {
    send_numbered(1, count);
    const volatile std::uint64_t& all_arrived = static_words[0];
    while (all_arrived == 0) usleep(100);
  } else if (job::rank() == 1) {
    wait_until([] { return received == count; });
    put_value(context, &static_words[0], std::uint64_t{1}, 0);
  }
}

/// It tries until both ranks run at once. If every reader were rung, it would hang.
TEST_F(Channel, DoesNotRingAPeerThatIsReadingItsInbox) {
  if (job::node_count() > 1 || is_crowded())
    GTEST_SKIP() << "needs a core for each rank on one node";
  static constexpr int farewell = -1;
  listen([](int /*sender*/, ConstBytes message) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::nanoseconds(300);
    while (std::chrono::steady_clock::now() < end) relax_cpu();
    received += take_header<int>(message) == farewell ? 1 : 0;
  });
  while (job::rank() == 1 && received == 0) progress();  // a wait would spare the helper anyway
  if (job::rank() != 0) return;
  const Bell& helper = front_door(1).doorbell.helper;
  const ProgressGuard guard;
  for (bool was_spared = false; !was_spared;) {
    for (int sent = 0; sent < 500; ++sent) try_send(1, Topic::device, bytes_of(sent));
    const Ticket last = last_ticket_on_node(1);
    const std::uint32_t rings = helper.rings();
    ring_slow_peers();
    was_spared = last.is_pending() && helper.rings() == rings;
  }
  send(1, Topic::device, bytes_of(farewell));
}

TEST_F(Channel, KeepsMessagesUntilTheirTopicHasAHandler) {
  send_numbered(job::rank(), 5);
  while (progress()) {
  }
  EXPECT_EQ(received, 0);
  listen(count_message);
  EXPECT_EQ(received, 5);
}

}  // namespace
}  // namespace isomer::rma
