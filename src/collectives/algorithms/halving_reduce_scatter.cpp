// Reduce-scatter by recursive halving. Near corners meet first, which keeps the terms in order. The
// lowest bit of a corner then decides first which half it keeps, so the shares are packed in the
// order of their corners' bits reversed, and each corner is left with its own.
//
//     packed   0 4 2 6 1 5 3 7      corner 2 keeps   0 4 2 6      then   2 6      then   2
//
// Cost: (D + 2F)*H(0) + s*(1 - 2^-D + F)*(p*G + c)
#include <vector>

#include "collectives/algorithms/hypercube.hpp"

namespace isomer::collectives {
namespace {

int with_bits_reversed(int index, int size) noexcept {
  int reversed = 0;
  for (int bit = 1; bit < size; bit *= 2) reversed = 2 * reversed + ((index & bit) != 0 ? 1 : 0);
  return reversed;
}

}  // namespace

void halving_reduce_scatter(Schedule& schedule, const Peers& peers, const Buffer& terms,
                            std::span<const Slice> shares, const Buffer& result) {
  const Hypercube cube(peers);
  layout::Joined in_order;
  std::vector<std::size_t> starts{0};  // of each corner's shares, in that order
  for (int index = 0; index < cube.size(); ++index) {
    const int corner = with_bits_reversed(index, cube.size());
    std::size_t end = starts.back();
    for (int peer = cube.first_at(corner); peer < cube.first_at(corner + 1); ++peer) {
      in_order.append(terms, shares[peer].start, shares[peer].size);
      end += shares[peer].size;
    }
    starts.push_back(end);
  }
  const Buffer given = schedule.keep(std::move(in_order));
  const Buffer room = schedule.temporary(given.size);
  if (!given.is_contiguous()) schedule.copy(room, given);
  Partial partial(schedule, peers, given.is_contiguous() ? given : room, room);
  if (!partial.enter(cube)) return share_with_mate(schedule, peers, cube, result);

  const auto run = [&](int first, int count) {
    return Slice{starts[first], starts[first + count] - starts[first]};
  };
  int first = 0;
  for (int bit = 1, count = cube.size() / 2; count != 0; bit *= 2, count /= 2) {
    const bool keeps_upper = (cube.corner() & bit) != 0;
    schedule.send(peers[cube.partner(bit)],
                  part(partial.value(), run(keeps_upper ? first : first + count, count)));
    if (keeps_upper) first += count;
    partial.take_in(cube.partner(bit), run(first, count));
  }
  const Buffer ours = part(partial.value(), run(first, 1));
  schedule.copy(result, ours);
  share_with_mate(schedule, peers, cube, part(ours, {result.size, ours.size - result.size}));
}

}  // namespace isomer::collectives
