#include <gmock/gmock.h>

#include "collectives/groups.hpp"
#include "rma/symmetric.hpp"
#include "util/error.hpp"

namespace isomer::collectives {
namespace {

TEST(Barrier, HoldsEveryRankUntilAllHaveCome) {
  static std::uint64_t arrivals = 0;
  rma::Context context;
  Group world = testing_support::group_of(testing_support::all_ranks());
  for (std::uint64_t round = 1; round <= 100; ++round) {
    rma::fetch_atomic<rma::AtomicOp::add>(context, &arrivals, 0, std::uint64_t{1});
    barrier(world);
    EXPECT_GE(rma::get_value(context, &arrivals, 0), round * world.ranks().size());
  }
  context.reset();
}

TEST(Broadcast, ReachesAllFromEveryRoot) {
  for_each_group([](Group& group) {
    for (const std::size_t size : {0, 1, 56, 57, 65'536, 200'001}) {
      for (int root = 0; root < group.size(); ++root) {
        auto data = pattern(size, group.own_index());
        broadcast(group, data, root);
        EXPECT_TRUE(same_bytes(data, pattern(size, root))) << size << " bytes from " << root;
      }
    }
  });
}

TEST(Broadcast, ARootThatRunsAheadOverwritesNothingUnread) {
  for_each_group([](Group& group) {
    for (int round = 0; round < 1000; ++round) {
      int value = group.own_index() == 0 ? round : -1;
      broadcast(group, writable_bytes_of(value), 0);
      ASSERT_EQ(value, round);
    }
  });
}

TEST(Allgather, TakesPartsOfUnequalSize) {
  for_each_group([](Group& group) {
    for (const std::size_t unit : {0, 7, 40'000}) {
      std::vector<std::vector<std::byte>> parts;
      parts.reserve(group.ranks().size());
      for (int member = 0; member < group.size(); ++member) parts.emplace_back(unit * member);
      const auto own = pattern(unit * group.own_index(), group.own_index());
      run_blocking(group, [&](const Call& call) {
        allgather(call, Buffer::of(own), Parts(buffers_of(parts)));
      });
      for (int member = 0; member < group.size(); ++member) {
        EXPECT_TRUE(same_bytes(parts[member], pattern(unit * member, member))) << unit;
      }
    }
  });
}

TEST(Exchange, GivesEachPairItsOwnData) {
  for_each_group([](Group& group) {
    const int own = group.own_index();
    for (const std::size_t unit : {3, 20'000}) {
      std::vector<std::vector<std::byte>> sent;
      std::vector<std::vector<std::byte>> received;
      for (int other = 0; other < group.size(); ++other) {
        sent.push_back(pattern(unit * other, 10 * own + other));
        received.emplace_back(unit * own);
      }
      exchange_lists(group, sent, received);
      for (int other = 0; other < group.size(); ++other) {
        EXPECT_TRUE(same_bytes(received[other], pattern(unit * own, 10 * other + own))) << unit;
      }
    }
  });
}

TEST(Exchange, SaysWhenAPartIsTooLong) {
  if (job::size() == 1) GTEST_SKIP() << "needs two ranks";
  Group world = testing_support::group_of(testing_support::all_ranks());
  const long sent = 0;
  int received = 0;
  const std::vector outgoing(world.ranks().size(), bytes_of(sent));
  const std::vector incoming(world.ranks().size(), writable_bytes_of(received));
  EXPECT_THAT([&] { exchange_lists(world, outgoing, incoming); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("sent 8 bytes where")));
}

TEST(Groups, AreLimitedByMemoryAlone) {
  std::vector<std::unique_ptr<Group>> groups;
  for (std::uint64_t number = 0; number < 1500; ++number) {
    groups.push_back(std::make_unique<Group>(Group::name_for(Traffic::team, number, 1),
                                             testing_support::all_ranks()));
    std::uint64_t value = job::rank() == 0 ? number : 0;
    broadcast(*groups.back(), writable_bytes_of(value), 0);
    ASSERT_EQ(value, number);
    if (number % 3 == 0) groups[number / 2].reset();
  }
}

}  // namespace
}  // namespace isomer::collectives
