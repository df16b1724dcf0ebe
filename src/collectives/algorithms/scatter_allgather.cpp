// Van de Geijn's broadcast: the root scatters a block to each peer, and all then gather the blocks.
// No link carries the data more than twice, however many peers there are.
//
// Cost: 2 * ((d + f)*H(0) + s*(1 - 1/n)*G)
#include "collectives/algorithms/algorithms.hpp"

namespace isomer::collectives {

void scatter_allgather(Schedule& schedule, const Peers& peers, const Buffer& data, int root) {
  const Blocks blocks = [&](layout::Joined& joined, int first, int count) {
    const std::size_t start = slice_of(first, peers.size(), data.size).start;
    joined.append(data, start, slice_of(first + count, peers.size(), data.size).start - start);
  };
  binomial_scatter(schedule, peers, blocks, root);
  bruck_allgather(schedule, peers, blocks, root);
}

}  // namespace isomer::collectives
