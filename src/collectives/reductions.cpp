// The collectives that combine data: which steps go on each node, and which algorithm between
// nodes.
#include <algorithm>
#include <vector>

#include "collectives/algorithms/algorithms.hpp"
#include "collectives/node_steps.hpp"

namespace isomer::collectives {
namespace {

using model::Algorithm;
using model::Collective;

/// A longer reduction is done in segments, which bounds its temporaries. Members need not agree on
/// whether their buffers are contiguous, so those that are go in segments too.
constexpr std::size_t longest_segment = 8 * mebibyte;

int segments_in(std::size_t size) noexcept {
  return static_cast<int>((size + longest_segment - 1) / longest_segment);
}

/// Calls `reduce(terms, result)` with contiguous buffers that are not empty, but for a result that
/// was.
template <class Reduce>
void for_each_segment(Schedule& schedule, const Buffer& terms, const Buffer& result,
                      Reduce reduce) {
  schedule.contribution = terms.size;
  const int segments = segments_in(terms.size);
  const std::size_t mark = schedule.mark_temporaries();
  for (int segment = 0; segment < segments; ++segment) {
    const auto [start, size] =
        slice_of(segment, segments, terms.size, schedule.reduction.element_size);
    if (size == 0) continue;
    schedule.reuse_temporaries(mark);
    const Buffer given = schedule.slice(terms, start, size);
    const Buffer wanted = result.size != 0 ? schedule.slice(result, start, size) : Buffer();
    const Buffer packed =
        terms.is_contiguous() && result.is_contiguous() ? Buffer() : schedule.temporary(size);
    if (packed.size == 0) {
      reduce(given, wanted);
    } else {
      schedule.copy(packed, given);
      reduce(packed, result.size != 0 ? packed : Buffer());
      schedule.copy(wanted, packed);
    }
  }
}

void allreduce_among(const Call& call, const Peers& peers, const Buffer& terms,
                     const Buffer& result) {
  Schedule& schedule = call.schedule;
  switch (call.topology.choose(Collective::allreduce, terms.size, schedule.reduction.commutative)
              .algorithm) {
    case Algorithm::rabenseifner: return rabenseifner(schedule, peers, terms, result, everyone);
    case Algorithm::ring: return ring_allreduce(schedule, peers, terms, result);
    default: return recursive_doubling(schedule, peers, terms, result);
  }
}

void reduce_among(const Call& call, const Peers& peers, const Buffer& terms, const Buffer& result,
                  int root) {
  Schedule& schedule = call.schedule;
  const model::Decision choice =
      call.topology.choose(Collective::reduce, terms.size, schedule.reduction.commutative);
  switch (choice.algorithm) {
    case Algorithm::rabenseifner: return rabenseifner(schedule, peers, terms, result, root);
    case Algorithm::pipelined_trees:
      return pipelined_reduce(schedule, peers, terms, result, root, choice.degree);
    default: return binomial_reduce(schedule, peers, terms, result, root);
  }
}

bool may_go_in_levels(const Call& call) noexcept {
  return call.schedule.reduction.commutative || call.topology.nodes().is_in_blocks();
}

/// Gives the node's terms combined on its leader: in `room`, unless that is empty or it is alone.
Buffer reduce_to_leader(const Call& call, const Buffer& terms, const Buffer& room, int leader) {
  const Peers local = call.topology.local();
  if (local.size() == 1) return terms;
  const Buffer total = local.own != leader ? Buffer()
                       : room.size != 0    ? room
                                           : call.schedule.temporary(terms.size);
  node_reduce(call, terms, total, leader);
  return total;
}

void scan_among(const Call& call, const Peers& peers, const Buffer& terms, const Buffer& result,
                Scan kind) {
  const bool halves =
      call.topology.choose(Collective::scan, terms.size).algorithm == Algorithm::recursive_halving;
  (halves ? halving_scan : doubling_scan)(call.schedule, peers, terms, result, kind);
}

/// The leaders find what comes before each node, and its members put that in front of their own
/// scan.
void scan_in_levels(const Call& call, const Buffer& terms, const Buffer& result, Scan kind) {
  auto& [schedule, topology, cells] = call;
  const Buffer before = topology.own_node() != 0 ? schedule.temporary(terms.size) : Buffer();
  const Buffer of_node = reduce_to_leader(call, terms, {}, 0);
  if (topology.is_leader()) scan_among(call, topology.leaders(), of_node, before, Scan::exclusive);
  const bool has_none_here = kind == Scan::exclusive && topology.is_leader();
  scan_among(call, topology.local(), terms, has_none_here ? Buffer() : result, kind);
  if (before.size == 0) return;
  node_broadcast(call, before, 0);
  has_none_here ? schedule.copy(result, before) : schedule.combine(before, result, result);
}

}  // namespace

void allreduce(const Call& call, const Buffer& all_terms, const Buffer& all_results) {
  const Topology& topology = call.topology;
  for_each_segment(call.schedule, all_terms, all_results,
                   [&](const Buffer& terms, const Buffer& result) {
                     if (!topology.spans_nodes()) return node_reduce(call, terms, result, everyone);
                     if (!may_go_in_levels(call))
                       return allreduce_among(call, topology.all(), terms, result);
                     const Buffer of_node = reduce_to_leader(call, terms, result, 0);
                     if (topology.is_leader())
                       allreduce_among(call, topology.leaders(), of_node, result);
                     node_broadcast(call, result, 0);
                   });
}

void reduce(const Call& call, const Buffer& all_terms, const Buffer& all_results, int root) {
  const Topology& topology = call.topology;
  for_each_segment(call.schedule, all_terms, all_results,
                   [&](const Buffer& terms, const Buffer& result) {
                     if (!topology.spans_nodes()) return node_reduce(call, terms, result, root);
                     if (!may_go_in_levels(call))
                       return reduce_among(call, topology.all(), terms, result, root);
                     const Buffer of_node =
                         reduce_to_leader(call, terms, result, topology.leader_position(root));
                     if (topology.is_leader(root))
                       reduce_among(call, topology.leaders(root), of_node, result,
                                    topology.nodes().node_of(root));
                   });
}

void scan(const Call& call, const Buffer& all_terms, const Buffer& all_results, Scan kind) {
  const Topology& topology = call.topology;
  const bool gets_none = kind == Scan::exclusive && topology.own() == 0;
  for_each_segment(call.schedule, all_terms, gets_none ? Buffer() : all_results,
                   [&](const Buffer& terms, const Buffer& result) {
                     const bool has_levels =
                         topology.spans_nodes() && topology.nodes().is_in_blocks();
                     has_levels ? scan_in_levels(call, terms, result, kind)
                                : scan_among(call, topology.all(), terms, result, kind);
                   });
}

void reduce_scatter(const Call& call, const Buffer& terms, const Buffer& result,
                    std::span<const std::size_t> counts) {
  Schedule& schedule = call.schedule;
  schedule.contribution = terms.size;
  const std::size_t element_size = schedule.reduction.element_size;
  const int segments = segments_in(terms.size);
  // A result in place would overwrite the terms of later segments.
  const Buffer results =
      segments > 1 && result.origin == terms.origin ? schedule.temporary(result.size) : result;
  const std::size_t mark = schedule.mark_temporaries();
  std::vector<Slice> shares(counts.size());
  for (int segment = 0; segment < segments; ++segment) {
    schedule.reuse_temporaries(mark);
    for (std::size_t member = 0, start = 0; member < counts.size();
         start += counts[member++] * element_size) {
      shares[member] = slice_of(segment, segments, counts[member] * element_size, element_size);
      shares[member].start += start;
    }
    const auto [start, size] = slice_of(segment, segments, result.size, element_size);
    halving_reduce_scatter(schedule, call.topology.all(), terms, shares,
                           schedule.slice(results, start, size));
  }
  schedule.copy(result, results);
}

}  // namespace isomer::collectives
