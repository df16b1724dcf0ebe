#include "transport/endpoint.hpp"

#include <map>

#include "progress/wait.hpp"
#include "rma/fixture.hpp"
#include "transport/active_message.hpp"
#include "transport/shm/control_block.hpp"

namespace isomer::transport {
namespace {

/// Counts each sender's numbered messages, for a handler that nothing else uses here.
class Endpoints : public rma::RmaTest {
 protected:
  static std::size_t payload_size(int number) {
    return number % 50 == 0 ? max_payload : static_cast<std::size_t>(number % 100);
  }

  static void count_message(Address sender, ConstBytes message) {
    const int number = take_header<int>(message);
    const bool is_right = number == counts[sender.process]++ &&
                          message.size() == payload_size(number) &&
                          std::memcmp(message.data(), payload.data(), message.size()) == 0;
    wrong += is_right ? 0 : 1;
    ++received;
  }

  static void send_numbered(int rank, int count) {
    const ProgressGuard guard;
    for (int number = 0; number < count; ++number) {
      post({rank}, HandlerId::measurement, bytes_of(number),
           std::span(payload).first(payload_size(number)));
    }
  }

  static void listen(Handler handler) {
    const ProgressGuard guard;
    counts.clear();
    received = 0;
    set_handler(HandlerId::measurement, std::move(handler));
  }

  void TearDown() override {
    EXPECT_EQ(wrong, 0);
    listen(nullptr);
    rma::RmaTest::TearDown();
  }

  static inline const std::vector<std::byte> payload = rma::pattern(max_payload, 1);
  static inline std::map<int, int> counts;
  static inline std::atomic<int> received;
  static inline int wrong;
};

TEST_F(Endpoints, KeepEachSendersOrderThroughAFullInbox) {
  constexpr int count = 3000;
  listen(count_message);
  for (int rank = 0; rank < job::size(); ++rank) send_numbered(rank, count);
  wait_until([] { return received == count * job::size(); });
  EXPECT_EQ(counts[rma::next_rank()], count);
}

TEST_F(Endpoints, WorkOffABacklogWhileTheSenderComputes) {
  constexpr int count = 3000;
  listen(count_message);
  if (job::rank() == 0) {
    send_numbered(1, count);
    const volatile std::uint64_t& all_arrived = static_words[0];
    while (all_arrived == 0) usleep(100);
  } else if (job::rank() == 1) {
    wait_until([] { return received == count; });
    rma::put_value(context, &static_words[0], std::uint64_t{1}, 0);
  }
}

TEST_F(Endpoints, PostingToAFullInboxIsQueuedOrLeftToRetry) {
  listen(count_message);
  const ProgressGuard nobody_reads;
  auto next = [number = 0](WhenFull when_full) mutable {
    const PostResult posted = main_endpoint->post({{processes::self()},
                                                   HandlerId::measurement,
                                                   bytes_of(number),
                                                   std::span(payload).first(payload_size(number))},
                                                  when_full);
    number += posted != PostResult::retry ? 1 : 0;
    return std::pair(posted, number);
  };
  while (next(WhenFull::retry).first == PostResult::done) {
  }
  EXPECT_EQ(next(WhenFull::queue).first, PostResult::queued);
  main_endpoint->shm().poll();
  main_endpoint->shm().poll();
  const auto [posted, count] = next(WhenFull::retry);
  EXPECT_EQ(posted, PostResult::retry) << "there is room, but it must not overtake what is queued";
  while (main_engine.poll_sources()) {
  }
  EXPECT_EQ(received, count);
}

/// Rank 1 holds its own lock, so it reads its inbox only when it is told to.
TEST_F(Endpoints, RingOnlyAPeerThatHasYetToReadItsInbox) {
  if (job::node_of(0) != job::node_of(1)) GTEST_SKIP() << "needs ranks 0 and 1 on one node";
  listen(count_message);
  const ProgressGuard guard;
  const auto rings_for_rank_1 = [] {
    const Futex& thread = control_block_of(1).doorbell.progress_thread;
    const std::uint32_t before = thread.wakes();
    main_engine.ring_slow_peers();
    return thread.wakes() - before;
  };
  job::exchange("deaf", {});
  if (job::rank() == 0) {
    post({1}, HandlerId::measurement, bytes_of(0), payload);
    EXPECT_EQ(rings_for_rank_1(), 1U);
  }
  job::exchange("sent", {});
  while (job::rank() == 1 && received == 0) main_engine.poll_sources();
  job::exchange("read", {});
  if (job::rank() == 0) {
    EXPECT_EQ(rings_for_rank_1(), 0U);
  }
  job::exchange("counted", {});
}

TEST_F(Endpoints, KeepMessagesUntilTheirIdHasAHandler) {
  send_numbered(job::rank(), 5);
  while (progress()) {
  }
  EXPECT_EQ(received, 0);
  listen(count_message);
  EXPECT_EQ(received, 5);
}

}  // namespace
}  // namespace isomer::transport
