// Johnsson and Ho's broadcast, and the reduction that runs it backwards. A hypercube of d
// dimensions holds d binomial trees that share no link. The root sends its m segments down them in
// turn, so in each round every corner sends one segment and receives one, across the same
// dimension.
//
//     round      0      1           2                 3
//     segment 0  0>1    1>3         1>5 3>7           3>2 5>4 7>6
//     segment 1         0>2         2>6               2>3 6>7 ...
//
// Cost: (m + d - 1)*H(s/m) + f*H(s), and s*c more for each step of a reduction
#include <vector>

#include "collectives/algorithms/hypercube.hpp"

namespace isomer::collectives {
namespace {

/// The segments that a corner sends and receives in one round of the broadcast. Negative means
/// none.
struct Exchange {
  int partner;
  int sent;
  int received;
};

std::vector<Exchange> exchanges_of(const Hypercube& cube, int root, int segments) {
  const int dimensions = std::countr_zero(static_cast<unsigned>(cube.size()));
  const int place = cube.corner() ^ cube.corner_of(root);
  std::vector<Exchange> exchanges;
  for (int round = 0; dimensions != 0 && round < segments + dimensions - 1; ++round) {
    const int bit = round % dimensions;
    int distance = 1;  // to the next bit of `place` that is set, going round
    while (distance < dimensions && (place >> (bit + distance) % dimensions & 1) == 0) ++distance;
    // The last segment goes down all the trees that are left without one.
    const int outwards = std::min(round - dimensions + distance, segments - 1);
    const int inwards =
        (place & ~(1 << bit)) == 0 ? -1 : std::min(round - dimensions, segments - 1);
    const bool is_outer = (place >> bit & 1) != 0;
    exchanges.push_back(
        {cube.partner(1 << bit), is_outer ? inwards : outwards, is_outer ? outwards : inwards});
  }
  return exchanges;
}

}  // namespace

void pipelined_broadcast(Schedule& schedule, const Peers& peers, const Buffer& data, int root,
                         int segments) {
  const Hypercube cube(peers, root);
  const auto segment = [&](int number) {
    const Slice slice = slice_of(number, segments, data.size);
    return schedule.slice(data, slice.start, slice.size);
  };
  if (!cube.sits_out()) {
    for (const auto& [partner, sent, received] : exchanges_of(cube, root, segments)) {
      if (received >= 0) schedule.receive(peers[partner], segment(received));
      if (sent >= 0) schedule.send(peers[partner], segment(sent));
      schedule.end_round();
    }
  }
  share_with_mate(schedule, peers, cube, data);
}

void pipelined_reduce(Schedule& schedule, const Peers& peers, const Buffer& terms,
                      const Buffer& result, int root, int segments) {
  const Hypercube cube(peers, root);
  Partial partial(schedule, peers, terms, result);
  if (!partial.enter(cube)) return;
  schedule.copy(partial.room(), partial.value());
  Partial total(schedule, peers, partial.room(), partial.room());
  const auto segment = [&](int number) {
    return slice_of(number, segments, terms.size, schedule.reduction.element_size);
  };
  for (std::vector exchanges = exchanges_of(cube, root, segments); !exchanges.empty();
       exchanges.pop_back()) {
    const auto [partner, incoming, outgoing] = exchanges.back();
    if (outgoing >= 0) schedule.send(peers[partner], part(total.value(), segment(outgoing)));
    incoming >= 0 ? void(total.take_in(partner, segment(incoming))) : schedule.end_round();
  }
}

}  // namespace isomer::collectives
