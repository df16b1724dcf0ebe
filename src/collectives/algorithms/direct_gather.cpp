// Gather and scatter with one message for each part, of which the root has a window under way at a
// time. No part is copied on its way, and only the root need know their sizes.
//
// Cost: (P - p - 1)*(g + s*G) + H(s)
#include "collectives/algorithms/algorithms.hpp"

#include <utility>

namespace isomer::collectives {
namespace {

/// The root's side. Its own part comes in the first round, while the others are on their way.
template <class Transfer, class CopyOwn>
void with_each_peer(Schedule& schedule, const Peers& peers, const Parts& all, Transfer transfer,
                    CopyOwn copy_own) {
  int under_way = 0;
  bool has_copied = false;
  for (int distance = 1; distance < peers.size(); ++distance) {
    const int other = peers.position_after(peers.own, distance);
    if (all.size_of(other) == 0) continue;
    transfer(peers[other], all.of(other, schedule));
    if (++under_way % model::exchange_window != 0) continue;
    if (!std::exchange(has_copied, true)) copy_own();
    schedule.end_round();
  }
  if (!has_copied) copy_own();
}

}  // namespace

void direct_gather(Schedule& schedule, const Peers& peers, const Buffer& own, const Parts& all,
                   int root) {
  if (peers.own == root) {
    with_each_peer(
        schedule, peers, all,
        [&](ProcessId peer, const Buffer& into) { schedule.receive(peer, into, Fit::at_most); },
        [&] {
          if (own.size != 0) schedule.copy(all.of(root, schedule), own);
        });
  } else if (own.size != 0) {
    schedule.send(peers[root], own);
  }
  schedule.end_round();
}

void direct_scatter(Schedule& schedule, const Peers& peers, const Parts& all, const Buffer& own,
                    int root) {
  if (peers.own == root) {
    with_each_peer(
        schedule, peers, all,
        [&](ProcessId peer, const Buffer& data) { schedule.send(peer, data); },
        [&] {
          if (own.size != 0) schedule.copy(own, all.of(root, schedule));
        });
  } else if (own.size != 0) {
    schedule.receive(peers[root], own, Fit::at_most);
  }
  schedule.end_round();
}

}  // namespace isomer::collectives
