#include "mpi/groups/group.hpp"

#include <algorithm>

#include "mpi/errors/boundary.hpp"
#include "mpi/errors/failure.hpp"

namespace isomer::mpi {

Group::Group(RankList ranks, Ref<Session> session, Handle predefined)
    : Object(kind, predefined),
      ranks_(std::move(ranks)),
      rank_(find(processes::self())),
      session_(std::move(session)),
      guests_(ranks_, processes::Hold::Kind::name) {}

int Group::find(ProcessId process) const noexcept {
  const int rank = ranks_.find(process);
  return rank >= 0 ? rank : MPI_UNDEFINED;
}

Group& group_of(MPI_Group handle) {
  static Group& empty = *new Group({}, {}, MPI_GROUP_EMPTY);
  if (handle == MPI_GROUP_EMPTY) return empty;
  if (auto* const group = Object::behind<Group>(handle)) return *group;
  fail_handle({MPI_ERR_GROUP, "group", "MPI_GROUP_NULL"}, handle, MPI_GROUP_NULL);
}

MPI_Group give_group(RankList ranks, const Ref<Session>& session) {
  return ranks.empty() ? MPI_GROUP_EMPTY
                       : give_handle(*make_object<Group>(std::move(ranks), session));
}

int handle_error(const char* call, MPI_Group group, const std::exception& error) {
  const Group* const named = Object::behind<Group>(group);
  return deliver(call, named != nullptr && named->session() ? &*named->session() : nullptr, error);
}

int compare_ranks(const RankList& left, const RankList& right) {
  if (std::ranges::equal(left, right)) return MPI_IDENT;
  const auto is_in_right = [&](int rank) { return right.contains(rank); };
  return left.size() == right.size() && std::ranges::all_of(left, is_in_right) ? MPI_SIMILAR
                                                                               : MPI_UNEQUAL;
}

}  // namespace isomer::mpi
