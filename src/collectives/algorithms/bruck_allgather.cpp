// Bruck's allgather. A peer holds a run of blocks that starts with its own. In each round it sends
// that run back by its length and receives the one that follows it, which doubles the run. It takes
// any number of peers, and a run that passes the last block is joined, so nothing is rotated at the
// end.
//
//     peer 3 of 5:   has 3      then 3 4      then 3 4 0 1      then 3 4 0 1 2
//
// Cost: (d + f)*H(0) + s*(P - p)*(G + y)
#include "collectives/algorithms/algorithms.hpp"

namespace isomer::collectives {

void bruck_allgather(Schedule& schedule, const Peers& peers, const Blocks& blocks, int has_all) {
  for (int held = 1; held < peers.size(); held *= 2) {
    const int count = std::min(held, peers.size() - held);
    const int from = peers.position_after(peers.own, held);
    const int to = peers.position_after(peers.own, -held);
    if (peers.own != has_all)
      schedule.receive(peers[from], join_blocks(schedule, blocks, peers, from, count));
    if (to != has_all)
      schedule.send(peers[to], join_blocks(schedule, blocks, peers, peers.own, count));
    schedule.end_round();
  }
}

}  // namespace isomer::collectives
