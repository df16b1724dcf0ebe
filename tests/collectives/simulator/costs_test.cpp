// What the collectives cost on clusters that are too large to have. The tests print the figures
// that docs/scale.md gives.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <queue>

#include "collectives/simulator/cluster.hpp"
#include "model/network_costs.hpp"
#include "support/sanitizers.hpp"

namespace isomer::collectives::simulator {
namespace {

using model::Collective;

std::vector<int> in_blocks(int ranks, int on_each_node) {
  std::vector<int> nodes(ranks);
  for (int rank = 0; rank < ranks; ++rank) nodes[rank] = rank / on_each_node;
  return nodes;
}

/// `size` is that of the data, or of one part. No step is taken, so the buffers lie at addresses
/// that are not mapped.
AddSteps steps_of(Collective collective, std::size_t size) {
  return [=](const Call& call) {
    const auto ranks = static_cast<std::size_t>(call.topology.size());
    const auto nowhere = [](int number, std::size_t bytes) {
      return Buffer{reinterpret_cast<std::byte*>(std::uintptr_t{1} << (50 + number)), bytes};
    };
    const Buffer own = nowhere(0, size);
    const Buffer result = nowhere(1, size);
    const Parts all(nowhere(2, ranks * size), size);
    call.schedule.reduction = layout::reduction_for<std::uint8_t>(layout::Operation::sum);
    switch (collective) {
      case Collective::barrier: return barrier(call);
      case Collective::broadcast: return broadcast(call, own, 0);
      case Collective::reduce:
        return reduce(call, own, call.topology.own() == 0 ? result : Buffer(), 0);
      case Collective::allreduce: return allreduce(call, own, result);
      case Collective::gather: return gather(call, own, all, 0);
      case Collective::scatter: return scatter(call, all, own, 0);
      case Collective::allgather: return allgather(call, own, all);
      case Collective::alltoall: return alltoall(call, {nowhere(3, ranks * size), size}, all);
      case Collective::scan: return scan(call, own, result, Scan::inclusive);
      case Collective::reduce_scatter: {
        const std::size_t each = std::max(size / ranks, std::size_t{8});
        return reduce_scatter(call, nowhere(2, ranks * each), nowhere(1, each),
                              std::vector(ranks, each));
      }
    }
  };
}

/// The soonest that one rank's word can reach all: everybody who has it passes it on as fast as
/// possible.
double fastest_tree(const model::Parameters& machine, int ranks) {
  std::priority_queue<double, std::vector<double>, std::greater<>> may_send_at;
  may_send_at.push(0);
  double last = 0;
  for (int reached = 1; reached < ranks; ++reached) {
    const double start = may_send_at.top();
    may_send_at.pop();
    may_send_at.push(start + model::between_sends(machine, 0));
    may_send_at.push(last = start + model::one_way(machine));
  }
  return last;
}

/// No algorithm is faster under LogGP, with a link for each rank.
double lower_bound(Collective collective, std::size_t size, int ranks,
                   const model::Parameters& machine) {
  const double tree = fastest_tree(machine, ranks);
  const double through_a_link = static_cast<double>(size) * machine.gap_byte;
  const double others = 1 - 1.0 / ranks;
  switch (collective) {
    case Collective::barrier: return tree;
    // The last byte to pass the link of the root, or of the first rank, still has the whole tree
    // before it.
    case Collective::broadcast:
    case Collective::reduce:
    case Collective::scan: return through_a_link + tree;
    case Collective::allreduce: return std::max(through_a_link + tree, 2 * others * through_a_link);
    case Collective::reduce_scatter:
      return std::max(tree, others * through_a_link + model::one_way(machine));
    default: return std::max(tree, (ranks - 1) * through_a_link + model::one_way(machine));
  }
}

template <class Test>
void for_each_collective(Test test) {
  for (std::size_t index = 0; index < model::collective_names.size(); ++index) {
    const auto collective = static_cast<Collective>(index);
    test(collective, 8);
    if (collective != Collective::barrier) test(collective, mebibyte);
  }
}

TEST(Costs, AreWithinTwiceTheLowerBoundAt4096Ranks) {
  SKIP_IF_SANITIZED("it takes too much memory");
  constexpr int ranks = 4096;
  const model::Parameters communication_alone{.combine_byte = 0, .staged_byte = 0};
  Cluster cluster(in_blocks(ranks, 1));
  for_each_collective([&](Collective collective, std::size_t size) {
    const Cost cost = run_under_loggp(cluster, communication_alone, steps_of(collective, size));
    const double ratio = cost.time / lower_bound(collective, size, ranks, communication_alone);
    fmt::print("{:<16}{:>8} B{:>12.0f} us{:>7.2f} times the bound\n", name_of(collective), size,
               cost.time / 1000, ratio);
    EXPECT_GE(ratio, 1) << name_of(collective) << " of " << size;
    // A long scan moves its data twice, so it cannot be within twice a bound that has it move once.
    EXPECT_LE(ratio, collective == Collective::scan && size == mebibyte ? 2.1 : 2)
        << name_of(collective) << " of " << size;
  });
}

TEST(Costs, At100000RanksNeedFewConnections) {
  SKIP_IF_SANITIZED("it takes too much memory");
  Cluster cluster(in_blocks(100'000, 128));
  const model::Parameters machine;
  for_each_collective([&](Collective collective, std::size_t size) {
    // The others have too many steps to hold.
    const bool is_rooted = collective == Collective::broadcast ||
                           collective == Collective::gather || collective == Collective::scatter;
    if (collective == Collective::reduce_scatter ||
        (size == mebibyte && !is_rooted && collective != Collective::allreduce))
      return;
    const Cost cost = run_under_loggp(cluster, machine, steps_of(collective, size));
    fmt::print("{:<16}{:>8} B{:>12.0f} us{:>7} peers\n", name_of(collective), size,
               cost.time / 1000, cost.most_peers);
    EXPECT_GE(cost.time, fastest_tree(machine, cluster.node_count())) << name_of(collective);
    if (size == 8) {
      EXPECT_LE(cost.most_peers, 17) << name_of(collective);
    }
  });
}

TEST(Costs, OfABarrierOf128LocalRanksAreAtMostFourLinesEach) {
  for (const bool scattered : {false, true}) {
    Cluster cluster(in_blocks(128, 128), NodeSteps::cells, scattered);
    const Cost cost = run_under_loggp(cluster, {}, steps_of(Collective::barrier, 0));
    fmt::print("{} line transfers, {:.0f} ns\n", cost.line_transfers, cost.time);
    EXPECT_GE(cost.line_transfers, 2 * 128);
    EXPECT_LE(cost.line_transfers, 4 * 128);
  }
}

}  // namespace
}  // namespace isomer::collectives::simulator
