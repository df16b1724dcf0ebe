// Hillis and Steele's scan. In round k each peer sends its partial result 2^k peers on, so that
// afterwards it holds the terms of twice as many peers, up to and with itself.
//
// Cost: (d + f)*(H(s) + s*c)
#include "collectives/algorithms/hypercube.hpp"

namespace isomer::collectives {

void doubling_scan(Schedule& schedule, const Peers& peers, const Buffer& terms,
                   const Buffer& result, Scan kind) {
  const bool is_inclusive = kind == Scan::inclusive;
  Partial partial(schedule, peers, terms, is_inclusive ? result : Buffer());
  for (int distance = 1; distance < peers.size(); distance *= 2) {
    if (peers.own + distance < peers.size())
      schedule.send(peers[peers.own + distance], partial.value());
    if (peers.own < distance) continue;
    const Buffer earlier = partial.take_in(peers.own - distance);
    if (is_inclusive) continue;
    distance == 1 ? schedule.copy(result, earlier) : schedule.combine(earlier, result, result);
  }
  schedule.end_round();
  if (is_inclusive) schedule.copy(result, partial.value());
}

}  // namespace isomer::collectives
