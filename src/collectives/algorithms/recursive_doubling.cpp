// Recursive doubling. In round k, the corners that differ in bit k swap their partial results. Both
// put the lower one's first, and so get the same bits. With no data, it is a barrier.
//
//     0 <-> 1   2 <-> 3      then   0 <-> 2   1 <-> 3
//
// Cost: (d + f)*(H(s) + s*c) + f*H(s)
#include "collectives/algorithms/hypercube.hpp"

namespace isomer::collectives {

void recursive_doubling(Schedule& schedule, const Peers& peers, const Buffer& terms,
                        const Buffer& result) {
  const Hypercube cube(peers);
  Partial partial(schedule, peers, terms, result);
  if (partial.enter(cube)) {
    for (int bit = 1; bit < cube.size(); bit *= 2) {
      schedule.send(peers[cube.partner(bit)], partial.value());
      partial.take_in(cube.partner(bit));
    }
    schedule.copy(result, partial.value());
  }
  share_with_mate(schedule, peers, cube, result);
}

}  // namespace isomer::collectives
