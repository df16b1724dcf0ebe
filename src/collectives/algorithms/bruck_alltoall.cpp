// Bruck's all-to-all. A block that must go i peers on travels by the bits of i: in round k, each
// peer sends all the blocks that have bit k set 2^k peers on. It takes few messages, but moves half
// of the data in each round.
//
//     blocks by distance   0  1  2  3  4  5  6  7
//     round 0                 x     x     x     x    go 1 on
//     round 1                    x  x        x  x    go 2 on
//
// Cost: (D + F)*(H(p*s*P/2) + (p - 1)*g + s*P*y) + 2*s*P*y
#include "collectives/algorithms/algorithms.hpp"

namespace isomer::collectives {

void bruck_exchange(Schedule& schedule, const Peers& peers, const Buffer& blocks) {
  const auto count = static_cast<std::size_t>(peers.size());
  const std::size_t each = blocks.size / count;
  const Buffer received = schedule.temporary(count / 2 * each);
  for (std::size_t bit = 1; bit < count; bit *= 2) {
    const std::size_t moving = count / (2 * bit) * bit + std::max(count % (2 * bit), bit) - bit;
    const Buffer with_bit =
        schedule.strided(blocks.origin + bit * each, bit * each,
                         static_cast<std::ptrdiff_t>(2 * bit * each), moving * each);
    schedule.receive(peers.after(peers.own, -static_cast<long>(bit)),
                     {received.origin, with_bit.size});
    schedule.send(peers.after(peers.own, static_cast<long>(bit)), with_bit);
    schedule.end_round();
    schedule.copy(with_bit, received);
  }
}

void bruck_alltoall(Schedule& schedule, const Peers& peers, const Parts& outgoing,
                    const Parts& incoming) {
  const std::size_t each = incoming.size_of(0);
  const Buffer blocks = schedule.temporary(static_cast<std::size_t>(peers.size()) * each);
  const Blocks given = [&](layout::Joined& joined, int first, int count) {
    outgoing.append_to(joined, first, count);
  };
  const Blocks wanted = [&](layout::Joined& joined, int first, int count) {
    incoming.append_to(joined, first, count);
  };
  schedule.copy(blocks, join_blocks(schedule, given, peers, peers.own, peers.size()));
  bruck_exchange(schedule, peers, blocks);
  // Backwards, the blocks are from the peer after this one, the one after that, and so on.
  schedule.copy(
      join_blocks(schedule, wanted, peers, peers.position_after(peers.own, 1), peers.size()),
      schedule.strided(blocks.origin + blocks.size - each, each, -static_cast<std::ptrdiff_t>(each),
                       blocks.size));
}

}  // namespace isomer::collectives
