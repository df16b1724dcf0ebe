// An ordered set of the job's ranks.
#pragma once

#include <mpi.h>

#include "job/rank_list.hpp"
#include "mpi/calls/object.hpp"

namespace isomer::mpi {

class Group final : public Object {
 public:
  using Handle = MPI_Group;
  static constexpr Kind kind = Kind::group;

  /// `ranks` are ranks in the job, all different.
  explicit Group(RankList ranks, Handle predefined = nullptr);

  Handle handle() const noexcept { return static_cast<Handle>(untyped_handle()); }

  const RankList& ranks() const noexcept { return ranks_; }
  int size() const noexcept { return ranks_.size(); }

  /// This process's rank in the group, or MPI_UNDEFINED.
  int rank() const noexcept { return rank_; }

  /// The rank in the group of a rank in the job, or MPI_UNDEFINED. Takes logarithmic time.
  int find(int job_rank) const noexcept;

 private:
  RankList ranks_;
  int rank_;
};

Group& group_of(MPI_Group handle);

/// A handle that the program must free, or MPI_GROUP_EMPTY.
MPI_Group give_group(RankList ranks);

/// MPI_IDENT, MPI_SIMILAR or MPI_UNEQUAL.
int compare_ranks(const RankList& left, const RankList& right);

}  // namespace isomer::mpi
