#include "platform/biased_lock.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <thread>
#include <vector>

namespace isomer {
namespace {

bool progress_thread_gets_in(BiasedLock& lock) {
  bool held = false;
  std::jthread([&] { held = static_cast<bool>(BiasedLock::TryGuard(lock)); }).join();
  return held;
}

/// Loses an increment if two threads are inside at once.
struct RacyCounter {
  void increment() {
    const long seen = value;
    relax_cpu();
    value = seen + 1;
  }
  volatile long value = 0;
};

/// Program threads enter without a break until a progress thread has been inside often enough.
void expect_exclusion(BiasedLock& lock, int program_threads) {
  constexpr long thread_visits = 20'000;
  RacyCounter counter;
  std::atomic<long> program_visits = 0;
  std::atomic<bool> has_begun = false;
  std::atomic<bool> done = false;
  const auto program = [&] {
    has_begun = true;
    long visits = 0;
    for (; !done.load(std::memory_order_relaxed); ++visits) {
      {
        const BiasedLock::Guard guard(lock);
        counter.increment();
      }
      relax_cpu();
    }
    program_visits += visits;
  };
  {
    std::vector<std::jthread> threads;
    threads.reserve(program_threads);
    for (int i = 0; i < program_threads; ++i) threads.emplace_back(program);
    while (!has_begun) std::this_thread::yield();
    for (long visits = 0; visits < thread_visits;) {
      if (const BiasedLock::TryGuard guard{lock}) {
        counter.increment();
        ++visits;
      }
    }
    done = true;
  }
  const long counted = counter.value;
  EXPECT_EQ(counted, program_visits + thread_visits);
}

TEST(BiasedLock, TurnsTheProgressThreadAwayOnlyWhileTheProgramIsInside) {
  BiasedLock lock;
  for (const auto mode : {&BiasedLock::bias, &BiasedLock::share}) {
    (lock.*mode)();
    {
      const BiasedLock::Guard guard(lock);
      EXPECT_FALSE(progress_thread_gets_in(lock));
    }
    EXPECT_TRUE(progress_thread_gets_in(lock));
  }
}

TEST(BiasedLock, IsNotSharedWhileItsOwnerIsInside) {
  BiasedLock lock;
  lock.bias();
  std::atomic<bool> has_entered = false;
  std::jthread second;
  const BiasedLock::Guard inside(lock);
  second = std::jthread([&] {
    lock.share();
    const BiasedLock::Guard guard(lock);
    has_entered = true;
  });
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  EXPECT_FALSE(has_entered);
}

TEST(BiasedLock, AdmitsOneProgressThreadAtATime) {
  BiasedLock lock;
  lock.bias();
  const BiasedLock::TryGuard first(lock);
  ASSERT_TRUE(first);
  EXPECT_FALSE(progress_thread_gets_in(lock));
}

TEST(BiasedLock, ExcludesABusyProgressThreadWhenBiased) {
  BiasedLock lock;
  lock.bias();
  if (lock.is_shared()) GTEST_SKIP() << "this kernel has no membarrier";
  expect_exclusion(lock, 1);
}

TEST(BiasedLock, ExcludesManyThreadsOnceShared) {
  BiasedLock lock;
  lock.bias();
  lock.share();
  expect_exclusion(lock, 3);
}

/// False if the kernel has no `membarrier`.
bool win_favour(BiasedLock& lock) {
  for (int entry = 0; entry < 5000 && !lock.favours_this_thread(); ++entry) {
    const BiasedLock::Guard guard(lock);
  }
  return lock.favours_this_thread();
}

TEST(BiasedLock, FavoursTheOneThreadThatUsesItUntilAnotherEnters) {
  BiasedLock lock;
  lock.share();
  if (!win_favour(lock)) GTEST_SKIP() << "the kernel has no membarrier";
  {
    const BiasedLock::Guard guard(lock);
    EXPECT_FALSE(progress_thread_gets_in(lock));
    EXPECT_FALSE(BiasedLock::TryGuard(lock));
  }
  EXPECT_TRUE(progress_thread_gets_in(lock));
  EXPECT_FALSE(lock.favours_this_thread());
  std::jthread([&] { EXPECT_TRUE(win_favour(lock)); }).join();
  EXPECT_FALSE(lock.favours_this_thread());
  EXPECT_TRUE(win_favour(lock));
}

TEST(BiasedLock, ExcludesThreadsThatKeepWinningAndLosingItsFavour) {
  constexpr int bursts = 100;
  constexpr int entries = 3000;
  BiasedLock lock;
  lock.share();
  RacyCounter counter;
  const auto program = [&] {
    for (int entry = 1; entry <= bursts * entries; ++entry) {
      if (entry % entries == 0) std::this_thread::sleep_for(std::chrono::microseconds(100));
      const BiasedLock::Guard guard(lock);
      counter.increment();
    }
  };
  {
    const std::jthread threads[]{std::jthread(program), std::jthread(program),
                                 std::jthread(program)};
  }
  const long counted = counter.value;
  EXPECT_EQ(counted, 3 * bursts * entries);
}

}  // namespace
}  // namespace isomer
