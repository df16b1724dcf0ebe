// Broadcast down a k-nomial tree. Counted from the root and written in base k, a peer's parent is
// its own number with the lowest digit that is not 0 made 0. A wider tree suits a network whose
// latency is long beside the gap between messages.
//
//     k = 3:   0 -> 3, 6      then   0 -> 1, 2    3 -> 4, 5    6 -> 7, 8
//
// Cost: ceil(log_k n) * ((k - 2)*(g + s*G) + H(s))
#include "collectives/algorithms/algorithms.hpp"

namespace isomer::collectives {

void knomial_broadcast(Schedule& schedule, const Peers& peers, const Buffer& data, int root,
                       int radix) {
  const long size = peers.size();
  if (size == 1) return;
  const long place = peers.position_after(peers.own, -root);
  long span = 1;  // of this peer's subtree, if that is complete
  while (span < size && place % (span * radix) == 0) span *= radix;
  if (place != 0) {
    schedule.receive(peers.after(root, place - place % (span * radix)), data);
    schedule.end_round();
  }
  for (long step = span / radix; step != 0; step /= radix) {
    for (long child = place + step; child < std::min(place + radix * step, size); child += step)
      schedule.send(peers.after(root, child), data);
  }
  schedule.end_round();
}

}  // namespace isomer::collectives
