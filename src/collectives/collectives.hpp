// The collectives, for both faces and in every form. Each adds one member's steps to a schedule,
// and ends its last round. Members are named by their indices in the group, and buffers have any
// layout.
//
// A reduction's order depends only on the group, the size and the model. So every member gets the
// same bits, run after run, whether the call blocks or not.
#pragma once

#include <span>

#include "collectives/schedule.hpp"
#include "collectives/topology.hpp"

namespace isomer::collectives {

class NodeCells;

struct Call {
  Schedule& schedule;
  const Topology& topology;
  NodeCells* cells;  // null if the node has no other member, or its steps must be messages
};

/// A buffer with a part for each member.
class Parts {
 public:
  Parts() = default;

  /// For a call in which every member knows that all parts have the size `each`. They follow each
  /// other in `whole`, which is empty on a member that has none.
  constexpr Parts(const Buffer& whole, std::size_t each) noexcept
      : whole_(whole), each_(each), are_equal_(true) {}

  /// For the others. The list is needed only while steps are added.
  explicit Parts(std::span<const Buffer> list) noexcept : list_(list) {}

  bool are_equal() const noexcept { return are_equal_; }
  std::size_t size_of(int member) const noexcept { return are_equal_ ? each_ : list_[member].size; }
  std::size_t total_size() const noexcept;

  Buffer of(int member, Schedule& schedule) const {
    return are_equal_ ? schedule.slice(whole_, static_cast<std::size_t>(member) * each_, each_)
                      : list_[member];
  }

  /// Appends those of `count` members from `first` on, or of the members that are listed.
  void append_to(layout::Joined& joined, int first, int count) const;
  void append_to(layout::Joined& joined, const RankList& members) const;

  /// Those of `count` nodes from `first` on.
  void append_to(layout::Joined& joined, const Hierarchy& nodes, int first, int count) const;

 private:
  Buffer whole_;
  std::size_t each_ = 0;
  std::span<const Buffer> list_;
  bool are_equal_ = false;
};

/// Stores made before it are visible to all members after it. It completes no one-sided operation.
void barrier(const Call& call);

void broadcast(const Call& call, const Buffer& data, int root);

// In these three, `own` is empty on a member whose part is in its place already.
void gather(const Call& call, const Buffer& own, const Parts& all, int root);
void scatter(const Call& call, const Parts& all, const Buffer& own, int root);
void allgather(const Call& call, const Buffer& own, const Parts& all);

/// With `in_place`, on every member, `outgoing` are the same as `incoming`.
void alltoall(const Call& call, const Parts& outgoing, const Parts& incoming,
              bool in_place = false);

// These use the schedule's reduction. `result` is `terms` or apart from it, and is empty on a
// member that gets none.

void allreduce(const Call& call, const Buffer& terms, const Buffer& result);
void reduce(const Call& call, const Buffer& terms, const Buffer& result, int root);

/// An exclusive scan leaves the first member's `result` as it was.
enum class Scan { inclusive, exclusive };
void scan(const Call& call, const Buffer& terms, const Buffer& result, Scan kind);

/// `counts` are each member's elements. `result` may also be the start of `terms`.
void reduce_scatter(const Call& call, const Buffer& terms, const Buffer& result,
                    std::span<const std::size_t> counts);

}  // namespace isomer::collectives
