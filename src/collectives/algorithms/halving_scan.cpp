// A scan by recursive halving. On the way up it is a reduce-scatter, in which each corner also
// keeps the total of the lower half of every block of corners that it has merged. On the way down,
// a corner knows what comes before the merged block, for its share of the elements. From that and
// the total that it kept, it tells both halves what comes before them. A peer moves twice the data,
// however many there are.
//
// Cost: 2*((d + 2f)*H(0) + s*(1 - 2^-d + f)*(G + c))
#include <vector>

#include "collectives/algorithms/hypercube.hpp"

namespace isomer::collectives {
namespace {

struct Merge {
  Halves halves;
  Buffer lower_total;  // these two are for the kept elements
  Buffer total;
};

std::vector<Merge> sweep_up(Schedule& schedule, const Peers& peers, const Hypercube& cube,
                            Buffer value) {
  std::vector<Merge> merges;
  Slice whole{0, value.size};
  for (int bit = 1; bit < cube.size(); bit *= 2) {
    const bool is_upper = (cube.corner() & bit) != 0;
    const Halves halves(whole, schedule.reduction.element_size, is_upper);
    const auto own = [&](Slice slice) {
      return part(value, {slice.start - whole.start, slice.size});
    };
    const Buffer theirs = schedule.temporary(halves.kept.size);
    const Merge& merge = merges.emplace_back(
        Merge{halves, is_upper ? theirs : own(halves.kept), schedule.temporary(theirs.size)});
    schedule.send(peers[cube.partner(bit)], own(halves.given));
    schedule.receive(peers[cube.partner(bit)], theirs);
    schedule.end_round();
    schedule.combine(merge.lower_total, is_upper ? own(halves.kept) : theirs, merge.total);
    value = merge.total;
    whole = halves.kept;
  }
  return merges;
}

/// Fills `before` with the terms of all earlier corners combined, unless this is the first.
void sweep_down(Schedule& schedule, const Peers& peers, const Hypercube& cube,
                std::vector<Merge> merges, const Buffer& before) {
  for (int bit = cube.size() / 2; bit != 0; bit /= 2, merges.pop_back()) {
    const auto& [halves, lower_total, spare] = merges.back();
    const ProcessId partner = peers[cube.partner(bit)];
    const Buffer kept = part(before, halves.kept);
    const bool has_earlier = cube.corner() >= 2 * bit;  // than the merged block
    const bool is_upper = (cube.corner() & bit) != 0;
    if (is_upper || has_earlier) schedule.receive(partner, part(before, halves.given));
    if (is_upper && has_earlier) schedule.send(partner, kept);
    if (!is_upper && has_earlier) schedule.combine(kept, lower_total, spare);
    if (!is_upper) schedule.send(partner, has_earlier ? spare : lower_total);
    schedule.end_round();
    if (is_upper)
      has_earlier ? schedule.combine(kept, lower_total, kept) : schedule.copy(kept, lower_total);
  }
}

}  // namespace

void halving_scan(Schedule& schedule, const Peers& peers, const Buffer& terms, const Buffer& result,
                  Scan kind) {
  const Hypercube cube(peers);
  const Buffer before = schedule.temporary(terms.size);
  const bool is_first = peers.own == 0;
  Partial of_corner(schedule, peers, terms, {});
  if (of_corner.enter(cube)) {
    sweep_down(schedule, peers, cube, sweep_up(schedule, peers, cube, of_corner.value()), before);
    if (cube.is_paired() && !is_first) schedule.combine(before, terms, of_corner.room());
    share_with_mate(schedule, peers, cube, is_first ? terms : of_corner.value());
  } else {
    share_with_mate(schedule, peers, cube, before);
  }
  if (is_first) return schedule.copy(result, terms);
  kind == Scan::inclusive ? schedule.combine(before, terms, result) : schedule.copy(result, before);
}

}  // namespace isomer::collectives
