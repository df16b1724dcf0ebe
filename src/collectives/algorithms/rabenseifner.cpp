// Rabenseifner's reduction: a reduce-scatter by recursive halving, and then a gather or an
// allgather. In each round a corner gives away half of the elements that it answers for, and
// combines the other half. The same rounds backwards then collect the results. A peer moves at most
// twice the data, however many there are.
//
//     corner 0 answers for   [--------]   [----    ]   [--      ]   and has   [----    ] [--------]
//
// Cost: 2d*H(0) + s*(1 - 2^-d)*(2G + c) + f*(H(s) + s*c), and f*H(s) more if all get the result
#include <vector>

#include "collectives/algorithms/hypercube.hpp"

namespace isomer::collectives {

void rabenseifner(Schedule& schedule, const Peers& peers, const Buffer& terms, const Buffer& result,
                  int root) {
  const Hypercube cube(peers, root);
  Partial partial(schedule, peers, terms, result);
  if (partial.enter(cube)) {
    std::vector<Halves> rounds;
    for (int bit = 1; bit < cube.size(); bit *= 2) {
      const Slice whole = rounds.empty() ? Slice{0, terms.size} : rounds.back().kept;
      const Halves& halves =
          rounds.emplace_back(whole, schedule.reduction.element_size, (cube.corner() & bit) != 0);
      schedule.send(peers[cube.partner(bit)], part(partial.value(), halves.given));
      partial.take_in(cube.partner(bit), halves.kept);
    }
    for (int bit = cube.size() / 2; bit != 0; bit /= 2, rounds.pop_back()) {
      const ProcessId partner = peers[cube.partner(bit)];
      const bool leaves = root >= 0 && ((cube.corner() ^ cube.corner_of(root)) & bit) != 0;
      if (!leaves) schedule.receive(partner, part(partial.room(), rounds.back().given));
      if (leaves || root < 0) schedule.send(partner, part(partial.room(), rounds.back().kept));
      schedule.end_round();
      if (leaves) return;
    }
    schedule.copy(result, partial.value());
  }
  if (root < 0) share_with_mate(schedule, peers, cube, result);
}

}  // namespace isomer::collectives
