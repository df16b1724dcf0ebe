#include "strict/release_order.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace isomer::strict {
namespace {

using testing::ElementsAre;

/// `copied` numbers the operations.
struct Started {
  Started& add(ProcessId target, Order order = Order::by_fences, bool has_deadline = false) {
    queue.push_back({.target = target,
                     .order = order,
                     .has_deadline = has_deadline,
                     .copied = queue.size(),
                     .fences = fences});
    return *this;
  }
  Started& fence() {
    ++fences;
    return *this;
  }
  std::vector<std::size_t> release(bool only_deadlines = false) {
    const Release taken = take_release(
        queue, [=](const Delayed& operation) { return operation.has_deadline || !only_deadlines; });
    std::vector<std::size_t> numbers;
    numbers.reserve(taken.operations.size());
    for (const Delayed& operation : taken.operations) numbers.push_back(operation.copied);
    EXPECT_TRUE(numbers.empty() || numbers[taken.newest] == std::ranges::max(numbers));
    return numbers;
  }

  std::vector<Delayed> queue;
  std::uint64_t fences = 0;
};

TEST(ReleaseOrder, IsNewestFirst) {
  EXPECT_THAT(Started().add(1).add(1).add(1).release(), ElementsAre(2, 1, 0));
}

TEST(ReleaseOrder, KeepsAFenceAtEachTargetButNotBetweenTargets) {
  EXPECT_THAT(Started().add(1).add(1).fence().add(1).add(1).release(), ElementsAre(1, 0, 3, 2));
  EXPECT_THAT(Started().add(1).fence().add(2).release(), ElementsAre(1, 0));
}

TEST(ReleaseOrder, LeavesAPutBehindTheNotificationsThatFollowIt) {
  Started started;
  started.add(1, Order::none).add(1, Order::kept).add(2, Order::kept).add(1, Order::kept, true);
  EXPECT_THAT(started.release(true), ElementsAre(1, 3));
  EXPECT_THAT(started.release(), ElementsAre(2, 0));
}

TEST(ReleaseOrder, LosesNothingAndBreaksNoPromise) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same cases every time
  for (int trial = 0; trial < 2000; ++trial) {
    Started started;
    for (auto count = random() % 12; count != 0; --count) {
      if (random() % 4 == 0) started.fence();
      started.add(static_cast<int>(random() % 3), static_cast<Order>(random() % 3),
                  random() % 3 == 0);
    }
    const std::vector<Delayed> all = started.queue;
    std::vector<std::size_t> numbers = started.release(true);
    for (const std::size_t number : started.release()) numbers.push_back(number);
    ASSERT_EQ(numbers.size(), all.size());
    const auto place_of = [&](std::size_t number) {
      return std::ranges::find(numbers, number) - numbers.begin();
    };
    for (std::size_t newer = 0; newer < all.size(); ++newer) {
      ASSERT_LT(place_of(newer), std::ssize(all));
      for (std::size_t older = 0; older < newer; ++older) {
        if (all[older].target == all[newer].target &&
            must_follow(all[newer].order, all[newer].fences, all[older])) {
          ASSERT_LT(place_of(older), place_of(newer)) << "in trial " << trial;
        }
      }
    }
  }
}

}  // namespace
}  // namespace isomer::strict
