// All-to-all, gathered by node. Each leader gathers its node's parts, the leaders run Bruck's
// algorithm on one block for each pair of nodes, and each hands out what has come. Only leaders use
// the network, so a node has log n connections and not p*log P.
//
// A block is a square of p by p parts, with a row for each sender and a column for each receiver.
// Nodes with fewer than p members leave some of it unused.
//
// Cost: (d + f)*(H(s*p*p*n/2) + s*p*p*n*y) + 6*s*p*p*n*y
#include "collectives/algorithms/algorithms.hpp"

namespace isomer::collectives {

void alltoall_by_node(Schedule& schedule, const Topology& topology, const Parts& outgoing,
                      const Parts& incoming) {
  const Hierarchy& nodes = topology.nodes();
  const Peers leaders = topology.leaders();
  const Peers local = topology.local();
  const std::size_t each = incoming.size_of(0);
  const std::size_t row = static_cast<std::size_t>(nodes.most_on_a_node()) * each;
  const std::size_t block = static_cast<std::size_t>(nodes.most_on_a_node()) * row;
  const std::size_t size =
      static_cast<std::size_t>(nodes.node_count()) * row;  // of one member's rows

  // A member's parts in the order of the blocks, which goes on from its own node, or back.
  const Buffer unused = schedule.temporary(row);
  const auto in_rows = [&](const Parts& parts, int direction) {
    layout::Joined joined;
    for (int distance = 0; distance < nodes.node_count(); ++distance) {
      const RankList& members =
          nodes.members_on(leaders.position_after(leaders.own, direction * distance));
      parts.append_to(joined, members);
      joined.append(unused, 0, row - static_cast<std::size_t>(members.size()) * each);
    }
    return schedule.keep(std::move(joined));
  };
  if (local.own != 0) {
    schedule.send(local[0], in_rows(outgoing, 1));
    schedule.end_round();
    schedule.receive(local[0], in_rows(incoming, -1));
    return schedule.end_round();
  }

  const Buffer blocks = schedule.temporary(static_cast<std::size_t>(nodes.node_count()) * block);
  const auto rows_of = [&](std::size_t member) {
    return schedule.strided(blocks.origin + member * row, row, static_cast<std::ptrdiff_t>(block),
                            size);
  };
  const auto column_of = [&](std::size_t member) {
    return schedule.strided(blocks.origin + member * each, each, static_cast<std::ptrdiff_t>(row),
                            size);
  };
  for (int member = 1; member < local.size(); ++member)
    schedule.receive(local[member], rows_of(member));
  schedule.copy(rows_of(0), in_rows(outgoing, 1));
  schedule.end_round();
  bruck_exchange(schedule, leaders, blocks);
  for (int member = 1; member < local.size(); ++member)
    schedule.send(local[member], column_of(member));
  schedule.copy(in_rows(incoming, -1), column_of(0));
  schedule.end_round();
}

}  // namespace isomer::collectives
