// Reduction up a binomial tree that keeps the peers' order, whatever the root. Blocks of neighbours
// merge in pairs. The root holds its own block's partial result, and the first peer holds that of
// any other.
//
//     root 2:   1 -> 0   3 -> 2   5 -> 4      then   0 -> 2      then   4 -> 2
//
// Cost: (d + f)*(H(s) + s*c)
#include "collectives/algorithms/hypercube.hpp"

namespace isomer::collectives {

void binomial_reduce(Schedule& schedule, const Peers& peers, const Buffer& terms,
                     const Buffer& result, int root) {
  const auto holder = [root](int inside, int width) {
    return inside / width == root / width ? root : inside / width * width;
  };
  Partial partial(schedule, peers, terms, result);
  for (int width = 1; width < peers.size(); width *= 2) {
    const int other = (peers.own ^ width) / width * width;
    if (other >= peers.size()) continue;
    if (holder(peers.own, 2 * width) != peers.own) {
      schedule.send(peers[holder(other, width)], partial.value());
      return schedule.end_round();
    }
    partial.take_in(holder(other, width));
  }
  schedule.copy(result, partial.value());
}

}  // namespace isomer::collectives
