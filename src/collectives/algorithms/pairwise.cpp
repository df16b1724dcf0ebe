// Pairwise all-to-all: one message for each part. At distance i a peer sends to the i-th after it
// and receives from the i-th before it, so nobody is swamped. A window of distances is under way at
// a time.
//
// Cost: (p*(P - p) - 1)*(g + s*G) + s*G + ceil(P/32)*H(0)
#include "collectives/algorithms/algorithms.hpp"

namespace isomer::collectives {
namespace {

/// What a round of an exchange in place may copy aside.
constexpr std::size_t longest_copy = mebibyte;

}  // namespace

void pairwise(Schedule& schedule, const Peers& peers, int own_count, const Parts& outgoing,
              const Parts& incoming, OwnPart own_part) {
  const int circle = std::max(peers.size(), own_count);
  const auto has_part = [&](const Parts& parts, int position) {
    return position < peers.size() && parts.size_of(position) != 0;
  };
  for (int first = 0; first < circle; first += model::exchange_window) {
    const bool copies = first == 0 && own_part == OwnPart::copied;
    const int end = std::min(first + model::exchange_window, circle);
    for (int distance = copies ? 1 : first; distance < end; ++distance) {
      const int to = (peers.own + distance) % circle;
      if (has_part(outgoing, to)) schedule.send(peers[to], outgoing.of(to, schedule));
      const int from = (peers.own - distance + circle) % circle;
      if (has_part(incoming, from))
        schedule.receive(peers[from], incoming.of(from, schedule), Fit::at_most);
    }
    if (copies) schedule.copy(incoming.of(peers.own, schedule), outgoing.of(peers.own, schedule));
    schedule.end_round();
  }
}

/// In turn i, two peers whose positions add up to i swap their parts, a piece at a time. The short
/// parts of a window of turns share a round.
void pairwise_in_place(Schedule& schedule, const Peers& peers, const Parts& parts) {
  constexpr std::size_t longest_short = longest_copy / model::exchange_window;
  const std::size_t mark = schedule.mark_temporaries();
  const auto swap = [&](int other, std::size_t start, std::size_t size) {
    const Buffer piece = schedule.slice(parts.of(other, schedule), start, size);
    const Buffer copy = schedule.temporary(size);
    schedule.copy(copy, piece);
    schedule.send(peers[other], copy);
    schedule.receive(peers[other], piece, Fit::at_most);
  };
  const auto end_round = [&] {
    schedule.end_round();
    schedule.reuse_temporaries(mark);
  };
  for (int turn = 0; turn < peers.size(); ++turn) {
    const int other = peers.position_after(turn, -peers.own);
    const std::size_t size = other != peers.own ? parts.size_of(other) : 0;
    for (std::size_t done = 0; done < size; done += longest_copy) {
      swap(other, done, std::min(longest_copy, size - done));
      if (size > longest_short) end_round();
    }
    if ((turn + 1) % model::exchange_window == 0) end_round();
  }
  end_round();
}

}  // namespace isomer::collectives
