// The ring. In each of n - 1 rounds, every peer passes one block to the next. It talks to two peers
// only, and moves the least data for any n. An allreduce goes round twice: first each block gathers
// everybody's terms, and then the results are passed on.
//
// Cost of an allgather: (n - 1)*H(s*p)
// Cost of an allreduce: (n - 1)*(2*H(s/n) + s*c/n)
#include "collectives/algorithms/algorithms.hpp"

namespace isomer::collectives {

void ring_allgather(Schedule& schedule, const Peers& peers, const Blocks& blocks) {
  for (int round = 0; round < peers.size() - 1; ++round) {
    schedule.receive(
        peers.after(peers.own, -1),
        join_blocks(schedule, blocks, peers, peers.position_after(peers.own, -round - 1), 1));
    schedule.send(peers.after(peers.own, 1),
                  join_blocks(schedule, blocks, peers, peers.position_after(peers.own, -round), 1));
    schedule.end_round();
  }
}

void ring_allreduce(Schedule& schedule, const Peers& peers, const Buffer& terms,
                    const Buffer& result) {
  const std::size_t element_size = schedule.reduction.element_size;
  const auto block = [&](int position) {
    return slice_of(position, peers.size(), terms.size, element_size);
  };
  if (peers.size() == 1) return schedule.copy(result, terms);
  const Buffer received = schedule.temporary(block(0).size + element_size);
  for (int round = 1; round < peers.size(); ++round) {
    const Slice arriving = block(peers.position_after(peers.position_after(peers.own, -round), -1));
    const Buffer theirs{received.origin, arriving.size};
    schedule.receive(peers.after(peers.own, -1), theirs);
    schedule.send(peers.after(peers.own, 1), part(round == 1 ? terms : result,
                                                  block(peers.position_after(peers.own, -round))));
    schedule.end_round();
    schedule.combine(theirs, part(terms, arriving), part(result, arriving));
  }
  ring_allgather(schedule, peers, [&](layout::Joined& joined, int first, int /*one*/) {
    joined.append(part(result, block(first)));
  });
}

}  // namespace isomer::collectives
