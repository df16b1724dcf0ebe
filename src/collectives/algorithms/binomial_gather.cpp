// Gather up a binomial tree, and scatter down it. Counted from the root, a peer's subtree is itself
// and those after it, as many as the lowest set bit of its number. So each message is one run of
// blocks.
//
//     gather:   1 -> 0   3 -> 2   5 -> 4      then   2,3 -> 0      then   4,5 -> 0
//
// Cost: (d + f)*H(0) + s*(P - p)*G + s*P*y
#include <bit>

#include "collectives/algorithms/algorithms.hpp"

namespace isomer::collectives {
namespace {

int subtree_at(int place, int size) noexcept {
  return place == 0 ? size : std::min(place & -place, size - place);
}

/// Calls `transfer(peer, blocks)` for this peer's parent, or for its children, the largest first.
template <class Transfer>
void with_parent(Schedule& schedule, const Peers& peers, const Blocks& blocks, int root,
                 Transfer transfer) {
  const int place = peers.position_after(peers.own, -root);
  if (place == 0) return;
  transfer(peers.after(root, place & (place - 1)),
           join_blocks(schedule, blocks, peers, peers.own, subtree_at(place, peers.size())));
  schedule.end_round();
}

template <class Transfer>
void with_children(Schedule& schedule, const Peers& peers, const Blocks& blocks, int root,
                   Transfer transfer) {
  const int place = peers.position_after(peers.own, -root);
  for (auto step = static_cast<int>(std::bit_floor(subtree_at(place, peers.size()) - 1U));
       step != 0; step /= 2) {
    const int child = peers.position_after(peers.own, step);
    transfer(peers[child],
             join_blocks(schedule, blocks, peers, child, subtree_at(place + step, peers.size())));
  }
  schedule.end_round();
}

}  // namespace

int binomial_subtree(const Peers& peers, int root) noexcept {
  return subtree_at(peers.position_after(peers.own, -root), peers.size());
}

void binomial_gather(Schedule& schedule, const Peers& peers, const Blocks& blocks, int root) {
  with_children(schedule, peers, blocks, root,
                [&](ProcessId child, const Buffer& data) { schedule.receive(child, data); });
  with_parent(schedule, peers, blocks, root,
              [&](ProcessId parent, const Buffer& data) { schedule.send(parent, data); });
}

void binomial_scatter(Schedule& schedule, const Peers& peers, const Blocks& blocks, int root) {
  with_parent(schedule, peers, blocks, root,
              [&](ProcessId parent, const Buffer& data) { schedule.receive(parent, data); });
  with_children(schedule, peers, blocks, root,
                [&](ProcessId child, const Buffer& data) { schedule.send(child, data); });
}

}  // namespace isomer::collectives
