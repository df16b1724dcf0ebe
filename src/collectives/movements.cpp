// The collectives that only move data: which steps go on each node, and which algorithm between
// nodes.
#include <algorithm>

#include "collectives/algorithms/algorithms.hpp"
#include "collectives/node_steps.hpp"
#include "diagnostics/statistics.hpp"

namespace isomer::collectives {
namespace {

using model::Algorithm;
using model::Collective;

enum class Flow { inwards, outwards };

void transfer(Schedule& schedule, Flow flow, ProcessId peer, const Buffer& data) {
  flow == Flow::inwards ? schedule.receive(peer, data) : schedule.send(peer, data);
}

Flow opposite(Flow flow) noexcept { return flow == Flow::inwards ? Flow::outwards : Flow::inwards; }

/// Ends the round, in which a leader gathers `part_of(position)` from its node's others, or
/// scatters it.
template <class PartOf>
void transfer_on_node(const Call& call, Flow flow, int leader, const Buffer& own, PartOf part_of) {
  const Peers local = call.topology.local();
  if (local.own != leader) transfer(call.schedule, opposite(flow), local[leader], own);
  for (int position = 0; local.own == leader && position < local.size(); ++position) {
    if (position != leader) transfer(call.schedule, flow, local[position], part_of(position));
  }
  call.schedule.end_round();
}

/// A gather flows inwards. Each leader but the root keeps its subtree's parts, node by node.
void through_binomial_tree(const Call& call, Flow flow, const Buffer& own, const Parts& all,
                           int root) {
  Schedule& schedule = call.schedule;
  const Topology& topology = call.topology;
  const Hierarchy& nodes = topology.nodes();
  const Peers leaders = topology.leaders(root);
  const int roots_node = nodes.node_of(root);
  const bool is_root = topology.own() == root;
  const std::size_t each = all.size_of(0);

  // Nodes go round in a circle from the root's, so a subtree may run on past the last.
  const auto offset_of = [&](int node) {
    const int before = nodes.members_before(node) - nodes.members_before(leaders.own);
    return each * static_cast<std::size_t>(node < leaders.own ? before + topology.size() : before);
  };
  const auto size_of = [&](int first, int count) {
    return each * static_cast<std::size_t>(nodes.members_before(first + count) -
                                           nodes.members_before(first));
  };
  Buffer subtree;
  if (topology.is_leader(root) && !is_root) {
    const int last = leaders.position_after(leaders.own, binomial_subtree(leaders, roots_node) - 1);
    subtree = schedule.temporary(offset_of(last) + size_of(last, 1));
  }
  const Blocks blocks = [&](layout::Joined& joined, int first, int count) {
    is_root ? all.append_to(joined, nodes, first, count)
            : joined.append(subtree, offset_of(first), size_of(first, count));
  };
  const auto part_of = [&](int position) {
    return is_root ? all.of(nodes.members_on(leaders.own)[position], schedule)
                   : part(subtree, {each * static_cast<std::size_t>(position), each});
  };

  const int leader = topology.leader_position(root);
  const bool is_leader = topology.is_leader(root);
  if (is_leader && flow == Flow::outwards) binomial_scatter(schedule, leaders, blocks, roots_node);
  if (is_leader)
    flow == Flow::inwards ? schedule.copy(part_of(leader), own)
                          : schedule.copy(own, part_of(leader));
  transfer_on_node(call, flow, leader, own, part_of);
  if (is_leader && flow == Flow::inwards) binomial_gather(schedule, leaders, blocks, roots_node);
}

/// Only the root knows the sizes of parts that differ, so nobody else could pass them on.
bool takes_tree(const Topology& topology, Collective collective, const Parts& all) {
  return all.are_equal() && topology.spans_nodes() &&
         topology.choose(collective, all.size_of(0)).algorithm == Algorithm::binomial;
}

bool has_no_data(const Parts& parts) noexcept { return parts.are_equal() && parts.size_of(0) == 0; }

void allgather_among(const Call& call, const Peers& peers, const Blocks& blocks,
                     std::size_t total) {
  const auto size = static_cast<std::size_t>(call.topology.size());
  const bool is_ring =
      call.topology.choose(Collective::allgather, (total + size - 1) / size).algorithm ==
      Algorithm::ring;
  is_ring ? ring_allgather(call.schedule, peers, blocks)
          : bruck_allgather(call.schedule, peers, blocks);
}

}  // namespace

void barrier(const Call& call) {
  auto& [schedule, topology, cells] = call;
  if (cells != nullptr) {
    if (statistics::is_on()) statistics::count(statistics::Path::node_cells, 0);
    cells->barrier(schedule);
  }
  if (!topology.spans_nodes())
    return cells == nullptr ? recursive_doubling(schedule, topology.all(), {}, {}) : void();
  if (cells == nullptr) binomial_reduce(schedule, topology.local(), {}, {}, 0);
  if (topology.is_leader()) recursive_doubling(schedule, topology.leaders(), {}, {});
  cells != nullptr ? cells->barrier(schedule)
                   : knomial_broadcast(schedule, topology.local(), {}, 0);
}

void broadcast(const Call& call, const Buffer& data, int root) {
  auto& [schedule, topology, cells] = call;
  schedule.contribution = topology.own() == root ? data.size : 0;
  if (data.size == 0) return;
  if (!topology.spans_nodes()) return node_broadcast(call, data, root);
  if (topology.is_leader(root)) {
    const Peers leaders = topology.leaders(root);
    const int roots_node = topology.nodes().node_of(root);
    const model::Decision choice = topology.choose(Collective::broadcast, data.size);
    switch (choice.algorithm) {
      case Algorithm::scatter_allgather:
        scatter_allgather(schedule, leaders, data, roots_node);
        break;
      case Algorithm::pipelined_trees:
        pipelined_broadcast(schedule, leaders, data, roots_node, choice.degree);
        break;
      default: knomial_broadcast(schedule, leaders, data, roots_node, choice.degree);
    }
  }
  node_broadcast(call, data, topology.leader_position(root));
}

void gather(const Call& call, const Buffer& own, const Parts& all, int root) {
  call.schedule.contribution = own.size;
  if (has_no_data(all)) return;
  if (takes_tree(call.topology, Collective::gather, all))
    return through_binomial_tree(call, Flow::inwards, own, all, root);
  direct_gather(call.schedule, call.topology.all(), own, all, root);
}

void scatter(const Call& call, const Parts& all, const Buffer& own, int root) {
  call.schedule.contribution = all.total_size();
  if (has_no_data(all)) return;
  if (takes_tree(call.topology, Collective::scatter, all))
    return through_binomial_tree(call, Flow::outwards, own, all, root);
  direct_scatter(call.schedule, call.topology.all(), all, own, root);
}

void allgather(const Call& call, const Buffer& own, const Parts& all) {
  Schedule& schedule = call.schedule;
  const Topology& topology = call.topology;
  const Buffer in_place = all.of(topology.own(), schedule);
  const std::size_t total = all.total_size();
  schedule.contribution = in_place.size;
  schedule.copy(in_place, own);
  if (total == 0 || topology.size() == 1) return;
  if (!topology.spans_nodes()) {
    if (call.cells != nullptr) return node_allgather(call, all);
    return allgather_among(
        call, topology.all(),
        [&](layout::Joined& joined, int first, int count) { all.append_to(joined, first, count); },
        total);
  }

  const Hierarchy& nodes = topology.nodes();
  const RankList& here = nodes.members_on(topology.own_node());
  transfer_on_node(call, Flow::inwards, 0, in_place,
                   [&](int position) { return all.of(here[position], schedule); });
  if (topology.is_leader()) {
    const Blocks blocks = [&](layout::Joined& joined, int first, int count) {
      all.append_to(joined, nodes, first, count);
    };
    allgather_among(call, topology.leaders(), blocks, total);
  }
  if (here.size() == 1) return;
  layout::Joined whole;
  all.append_to(whole, 0, topology.size());
  node_broadcast(call, schedule.keep(std::move(whole)), 0);
}

void alltoall(const Call& call, const Parts& outgoing, const Parts& incoming, bool in_place) {
  auto& [schedule, topology, cells] = call;
  schedule.contribution = outgoing.total_size();
  if (has_no_data(incoming)) return;
  // Where ranks take turns on the cores, a round costs far more than the model knows.
  if (incoming.are_equal() && topology.size() > 1 &&
      (topology.spans_nodes() || !topology.is_oversubscribed())) {
    const Algorithm algorithm =
        topology.choose(Collective::alltoall, incoming.size_of(0)).algorithm;
    if (algorithm == Algorithm::bruck)
      return bruck_alltoall(schedule, topology.all(), outgoing, incoming);
    if (algorithm == Algorithm::by_node)
      return alltoall_by_node(schedule, topology, outgoing, incoming);
  }
  const Peers all = topology.all();
  in_place ? pairwise_in_place(schedule, all, incoming)
           : pairwise(schedule, all, all.size(), outgoing, incoming, OwnPart::copied);
}

}  // namespace isomer::collectives
