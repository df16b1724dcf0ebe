// The algorithms that go by messages, each in a file that opens with its sketch and its cost. The
// formulas' symbols, and the table that chooses by them, are in model/algorithms.cpp. Each
// algorithm adds one peer's steps, and ends its last round. Roots are positions among the peers.
#pragma once

#include <algorithm>
#include <functional>
#include <span>

#include "collectives/collectives.hpp"

namespace isomer::collectives {

/// Of a contiguous buffer, in bytes.
struct Slice {
  std::size_t start;
  std::size_t size;
};

inline Buffer part(const Buffer& whole, Slice slice) noexcept {
  return {whole.origin + slice.start, slice.size};
}

/// One of `shares` even shares of `size` bytes, in whole elements.
inline Slice slice_of(int share, int shares, std::size_t size,
                      std::size_t element_size = 1) noexcept {
  const auto start = [count = size / element_size, all = static_cast<std::size_t>(shares),
                      element_size](std::size_t before) {
    return (count / all * before + count % all * before / all) * element_size;
  };
  return {start(share), start(share + 1) - start(share)};
}

/// Data that has a block for each peer. It appends those of `count` peers from `first` on.
using Blocks = std::function<void(layout::Joined& joined, int first, int count)>;

/// The same blocks as one message. They may run on past the last peer, to the first.
inline Buffer join_blocks(Schedule& schedule, const Blocks& blocks, const Peers& peers, int first,
                          int count) {
  layout::Joined joined;
  const int before_end = std::min(count, peers.size() - first);
  blocks(joined, first, before_end);
  if (count != before_end) blocks(joined, 0, count - before_end);
  return schedule.keep(std::move(joined));
}

// Broadcasts. The root's data is only read.
void knomial_broadcast(Schedule& schedule, const Peers& peers, const Buffer& data, int root,
                       int radix = 2);
void scatter_allgather(Schedule& schedule, const Peers& peers, const Buffer& data, int root);
void pipelined_broadcast(Schedule& schedule, const Peers& peers, const Buffer& data, int root,
                         int segments);

// Gathers and scatters. In the tree, a peer needs the blocks of `binomial_subtree` peers, from
// itself on.
int binomial_subtree(const Peers& peers, int root) noexcept;
void binomial_gather(Schedule& schedule, const Peers& peers, const Blocks& blocks, int root);
void binomial_scatter(Schedule& schedule, const Peers& peers, const Blocks& blocks, int root);
void direct_gather(Schedule& schedule, const Peers& peers, const Buffer& own, const Parts& all,
                   int root);
void direct_scatter(Schedule& schedule, const Peers& peers, const Parts& all, const Buffer& own,
                    int root);

// Allgathers, in place. A peer that `has_all` already is sent nothing.
void bruck_allgather(Schedule& schedule, const Peers& peers, const Blocks& blocks,
                     int has_all = -1);
void ring_allgather(Schedule& schedule, const Peers& peers, const Blocks& blocks);

// All-to-alls. The first two are for equal parts, and may work in place.
void bruck_alltoall(Schedule& schedule, const Peers& peers, const Parts& outgoing,
                    const Parts& incoming);
void alltoall_by_node(Schedule& schedule, const Topology& topology, const Parts& outgoing,
                      const Parts& incoming);

/// The heart of Bruck's. Block i of `blocks` is for the i-th peer after this one, and afterwards is
/// from the i-th before it.
void bruck_exchange(Schedule& schedule, const Peers& peers, const Buffer& blocks);

/// `peers` may be another group, of any size: then `peers.own` is a position in this rank's own,
/// which has `own_count` members.
enum class OwnPart { copied, sent };
void pairwise(Schedule& schedule, const Peers& peers, int own_count, const Parts& outgoing,
              const Parts& incoming, OwnPart own_part);
void pairwise_in_place(Schedule& schedule, const Peers& peers, const Parts& parts);

// Reductions of contiguous buffers. `result` is `terms` or apart from it, and is empty on a peer
// that gets none. They combine in the peers' order, except for the pipeline and the ring.
void binomial_reduce(Schedule& schedule, const Peers& peers, const Buffer& terms,
                     const Buffer& result, int root);
void pipelined_reduce(Schedule& schedule, const Peers& peers, const Buffer& terms,
                      const Buffer& result, int root, int segments);
void recursive_doubling(Schedule& schedule, const Peers& peers, const Buffer& terms,
                        const Buffer& result);
void ring_allreduce(Schedule& schedule, const Peers& peers, const Buffer& terms,
                    const Buffer& result);

/// With a negative `root`, every peer gets the result.
void rabenseifner(Schedule& schedule, const Peers& peers, const Buffer& terms, const Buffer& result,
                  int root);

void doubling_scan(Schedule& schedule, const Peers& peers, const Buffer& terms,
                   const Buffer& result, Scan kind);
void halving_scan(Schedule& schedule, const Peers& peers, const Buffer& terms, const Buffer& result,
                  Scan kind);

/// Each peer gets one of the `shares` of `terms`. Here both buffers may have any layout.
void halving_reduce_scatter(Schedule& schedule, const Peers& peers, const Buffer& terms,
                            std::span<const Slice> shares, const Buffer& result);

}  // namespace isomer::collectives
