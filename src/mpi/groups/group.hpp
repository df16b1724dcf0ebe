// An ordered set of processes.
#pragma once

#include <mpi.h>

#include "job/guests.hpp"
#include "mpi/sessions/session.hpp"

namespace isomer::mpi {

class Group final : public Object {
 public:
  using Handle = MPI_Group;
  static constexpr Kind kind = Kind::group;

  /// `ranks` are process ids, all different.
  Group(RankList ranks, Ref<Session> session, Handle predefined = nullptr);

  Handle handle() const noexcept { return static_cast<Handle>(untyped_handle()); }

  const RankList& ranks() const noexcept { return ranks_; }
  int size() const noexcept { return ranks_.size(); }

  /// This process's rank in the group, or MPI_UNDEFINED.
  int rank() const noexcept { return rank_; }

  /// A process's rank in the group, or MPI_UNDEFINED. Takes logarithmic time.
  int find(ProcessId process) const noexcept;

  /// The session that it derives from. Empty if it derives from MPI_Init.
  const Ref<Session>& session() const noexcept { return session_; }

 private:
  RankList ranks_;
  int rank_;
  Ref<Session> session_;
  processes::Hold guests_;
};

Group& group_of(MPI_Group handle);

/// A handle that the program must free, or MPI_GROUP_EMPTY.
MPI_Group give_group(RankList ranks, const Ref<Session>& session);

/// MPI_IDENT, MPI_SIMILAR or MPI_UNEQUAL.
int compare_ranks(const RankList& left, const RankList& right);

}  // namespace isomer::mpi
