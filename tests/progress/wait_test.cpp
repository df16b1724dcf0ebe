#include "progress/wait.hpp"

#include <gtest/gtest.h>
#include <sched.h>

#include <atomic>
#include <chrono>
#include <thread>

#include "progress/doorbell.hpp"
#include "progress/engine.hpp"
#include "progress/neighbours.hpp"
#include "progress/yielding.hpp"

namespace isomer {
namespace {

/// Is polled for as long as it lives.
struct CountingSource : ProgressSource {
  CountingSource() { main_engine.add(*this); }
  ~CountingSource() override { main_engine.remove(*this); }

  bool poll() override {
    ++polls;
    return busy;
  }
  void ring_slow_peers() override { ++rings; }
  bool has_backlog() const noexcept override { return busy; }

  bool busy = false;
  int polls = 0;
  int rings = 0;
};

TEST(Progress, PollsEverySourceEvenAfterOneHadWork) {
  CountingSource first;
  CountingSource second;
  EXPECT_FALSE(progress());
  EXPECT_FALSE(main_engine.has_backlog());
  first.busy = true;
  EXPECT_TRUE(progress());
  EXPECT_TRUE(main_engine.has_backlog());
  EXPECT_EQ(second.polls, 2);
}

TEST(Progress, GoesOnWithTheOthersWhenASourceIsRemoved) {
  CountingSource first;
  CountingSource second;
  main_engine.remove(first);
  progress();
  EXPECT_EQ(first.polls, 0);
  EXPECT_EQ(second.polls, 1);
}

TEST(Progress, WakesTheProgressThreadOnceUntilItIsDismissed) {
  const auto rings_after_call = [before = own_doorbell().progress_thread.wakes()] {
    const ProgressGuard guard;
    main_engine.call_progress_thread();
    return own_doorbell().progress_thread.wakes() - before;
  };
  CountingSource source;
  ASSERT_TRUE(main_engine.try_to_dismiss_progress_thread());
  EXPECT_EQ(rings_after_call(), 1U);
  source.busy = true;
  EXPECT_FALSE(main_engine.try_to_dismiss_progress_thread());
  EXPECT_EQ(rings_after_call(), 1U);
  source.busy = false;
  EXPECT_TRUE(main_engine.try_to_dismiss_progress_thread());
  EXPECT_EQ(rings_after_call(), 2U);
}

TEST(Wait, ThatIsAlreadyOverPollsNothing) {
  CountingSource source;
  wait_until([] { return true; });
  EXPECT_EQ(source.polls, 0);
}

TEST(Wait, NeverRestsWhileThereIsProgress) {
  CountingSource source;
  source.busy = true;
  wait_until([&] { return source.polls == 100'000 || own_doorbell().threads_waiting != 0; });
  EXPECT_EQ(source.polls, 100'000);
  EXPECT_GT(source.rings, 0) << "the peer that it waits for may be computing all the same";
}

TEST(Wait, RingsPeersThenSleepsAndStillSeesAPlainStore) {
  CountingSource source;
  std::atomic<bool> stored = false;
  const std::jthread peer([&] {
    while (own_doorbell().threads_asleep == 0) std::this_thread::yield();
    stored = true;
  });
  wait_until<Watch::first>([&] { return stored.load(); });
  EXPECT_GT(source.rings, 0);
  EXPECT_EQ(own_doorbell().threads_waiting, 0U);
  EXPECT_EQ(own_doorbell().threads_asleep, 0U);
}

/// This process as rank 0 of two. The other's doorbell is never rung by anybody else.
struct WithANeighbour {
  WithANeighbour() {
    neighbours = {0, ranks, [](int rank) noexcept { return rank == 0 ? &own_doorbell() : other; }};
    other = &doorbell;
  }
  ~WithANeighbour() { neighbours = {}; }

  static constexpr std::array ranks{0, 1};
  static inline Doorbell* other = nullptr;
  Doorbell doorbell;
};

TEST(Wait, AsksToBeWokenAndWatchesThoseItWaitsFor) {
  WithANeighbour neighbour;
  wait_until([&] { return neighbour.doorbell.is_watched && own_doorbell().wants_waking; },
             [](Awaited& awaited) { awaited.ranks = {1}; });
  EXPECT_EQ(neighbour.doorbell.watchers[0], 1U);
  EXPECT_FALSE(own_doorbell().wants_waking) << "or the next sender would make a system call";
}

TEST(Watchers, AreWokenOnceAndOnlyIfTheySleep) {
  WithANeighbour neighbour;
  const auto watch_us_and_act = [] {
    own_doorbell().watchers[0] = 1U << 1;
    own_doorbell().is_watched = true;
    wake_watchers();
  };
  watch_us_and_act();
  EXPECT_EQ(neighbour.doorbell.program.wakes(), 0U);
  neighbour.doorbell.wants_waking = true;
  wake_watchers();
  EXPECT_EQ(neighbour.doorbell.program.wakes(), 0U) << "it no longer watches";
  watch_us_and_act();
  watch_us_and_act();
  EXPECT_EQ(neighbour.doorbell.program.wakes(), 1U);
}

TEST(Yielding, FindsAStrangerUnlessANeighbourComputesOnTheCore) {
  using Clock = std::chrono::steady_clock;
  WithANeighbour neighbour;
  // A yield that began long ago has lost a time slice.
  const auto lose_a_slice = [] {
    const auto start = Clock::now();
    yield_core(start - std::chrono::milliseconds(5));
    return shares_core_with_a_stranger(start);
  };
  std::jthread([&] {
    cpu_set_t here{};
    CPU_SET(sched_getcpu(), &here);
    ASSERT_EQ(sched_setaffinity(0, sizeof here, &here), 0);
    while (shares_core_with_a_stranger(Clock::now())) std::this_thread::yield();
    neighbour.doorbell.processor = sched_getcpu() + 1;
    EXPECT_FALSE(lose_a_slice());
    neighbour.doorbell.threads_waiting = 1;
    EXPECT_TRUE(lose_a_slice());
  });
}

TEST(Wait, DoesNotSpinOnAnOversubscribedNode) {
  CountingSource source;
  set_oversubscribed(true);
  wait_until([] { return own_doorbell().threads_waiting != 0; });
  set_oversubscribed(false);
  EXPECT_EQ(source.polls, 1);
}

TEST(Wait, ByALoopOfTestsRingsPeersToo) {
  CountingSource source;
  for (int i = 0; i < 10'000; ++i) poll_once();
  EXPECT_GT(source.rings, 0);
}

TEST(Futex, EndsASleepWhetherItIsWokenBeforeOrDuringIt) {
  Futex futex;
  futex.wake();
  futex.sleep(0);
  const std::jthread waker([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    futex.wake();
  });
  futex.sleep(1);
  EXPECT_EQ(futex.wakes(), 2U);
}

TEST(Doorbell, RingsWhoeverCanAnswer) {
  Doorbell doorbell;
  doorbell.ring();
  EXPECT_EQ(doorbell.progress_thread.wakes(), 1U);
  doorbell.threads_waiting = 1;
  doorbell.ring();
  EXPECT_EQ(doorbell.program.wakes(), 0U);
  doorbell.threads_asleep = 1;
  doorbell.ring();
  EXPECT_EQ(doorbell.program.wakes(), 1U);
  EXPECT_EQ(doorbell.progress_thread.wakes(), 1U);
}

}  // namespace
}  // namespace isomer
