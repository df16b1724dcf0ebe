// Blocking collectives for both faces. Buffers are any memory of any alignment; a call touches only
// its own rank's buffers unless the others are inside the same call, and is done with them on
// return. Members are named by their index in the group. Callers do not hold the progress lock.
#pragma once

#include <cstddef>
#include <span>

#include "collectives/group.hpp"
#include "layout/reduction.hpp"
#include "util/bytes.hpp"

namespace isomer::collectives {

/// Stores made before it are visible to all members after it. It completes no one-sided operation.
void barrier(Group& group);

/// `data` has the same size on every member.
void broadcast(Group& group, Bytes data, int root);

/// In the reductions `result` is either `terms` itself or apart from it. Every member gets the same
/// bits, run after run.
void allreduce(Group& group, const void* terms, void* result, std::size_t count,
               const layout::Reduction& reduction);

/// `result` matters on `root` only.
void reduce(Group& group, const void* terms, void* result, std::size_t count,
            const layout::Reduction& reduction, int root);

enum class Scan { inclusive, exclusive };

/// An exclusive scan leaves the first member's `result` as it was.
void scan(Group& group, const void* terms, void* result, std::size_t count,
          const layout::Reduction& reduction, Scan kind);

/// Fills `parts[i]` with member i's `own`, which may already lie in its part.
void allgather(Group& group, ConstBytes own, std::span<const Bytes> parts);

/// The same, for parts of one size that follow each other in `all`.
void allgather(Group& group, ConstBytes own, void* all);

/// Sends `outgoing[i]` to member i and fills `incoming[i]` from it: all-to-all, gather and scatter.
/// Each list is empty or has a part for every member, and both ends of a part agree on its size.
/// Only a member's part for itself may be in the same place in both.
void exchange(Group& group, std::span<const ConstBytes> outgoing, std::span<const Bytes> incoming);

}  // namespace isomer::collectives
