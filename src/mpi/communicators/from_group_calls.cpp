// Communicators without a parent. Their members agree over a context that exists even without
// MPI_COMM_WORLD.
#include "collectives/blocking.hpp"
#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/communicators/agreement.hpp"
#include "mpi/communicators/creation.hpp"
#include "mpi/communicators/joining.hpp"
#include "mpi/info/hints.hpp"
#include "transport/introductions.hpp"
#include "util/hash.hpp"

namespace isomer::mpi {
namespace {

int tag_from_string(const char* string) {
  const std::string_view text = &required(string, "stringtag");
  if (text.size() > MPI_MAX_STRINGTAG_LEN) {
    fail(MPI_ERR_ARG, "a tag of {} characters exceeds MPI_MAX_STRINGTAG_LEN", text.size());
  }
  return static_cast<int>(hash_of(text) & INT32_MAX);
}

const Group& own_group_of(MPI_Group handle) {
  const Group& group = group_of(handle);
  if (group.rank() == MPI_UNDEFINED) fail(MPI_ERR_GROUP, "this rank is not in the group");
  return group;
}

Envelope envelope_for(const char* tag) {
  return {world_context + static_cast<ContextId>(Traffic::from_group), tag_from_string(tag)};
}

Ref<Communicator> make_parentless(MPI_Group group, const char* tag, MPI_Errhandler handler) {
  Ref<Communicator> made =
      make_object<Communicator>(Communicator::Members{own_group_of(group).ranks()});
  made->set_error_handler(error_handler_of(handler));
  made->set_session(group_of(group).session());
  const Envelope envelope = envelope_for(tag);
  if (!made->group().has_met()) transport::reach_ranks(made->local_ranks());
  agree_on_context(envelope, *made);
  // Until it is here, a member may not know the others, or may drop messages as MPI_Finalize left
  // it.
  collectives::barrier(made->group());
  return made;
}

Bridge bridge_to(const Communicator& local, const Group& remote, int leader, const char* tag) {
  if (leader < 0 || leader >= remote.size()) {
    fail(MPI_ERR_RANK, "remote_leader {} is out of range: the remote group has {} ranks", leader,
         remote.size());
  }
  if (!job::has_met()) transport::reach_ranks(RankList::range(remote.ranks()[leader], 1));
  return bridge_by_messages(local, remote.ranks()[leader], envelope_for(tag));
}

GivenHandler given_for_communicator(MPI_Errhandler handler) {
  return {handler, Communicator::kind, MPI_COMM_NULL};
}

MPI_Comm give_with_hints(const Ref<Communicator>& made, MPI_Info info) {
  update_hints(made->hints(), HintScope::communicator, info);
  return give_handle(*made);
}

}  // namespace

ISOMER_MPI_CALL(Comm_create_from_group,
                (MPI_Group group, const char* tag, MPI_Info info, MPI_Errhandler handler,
                 MPI_Comm* made),
                given_for_communicator(handler), {
                  MPI_Comm& given = required(made, "newcomm");
                  given = MPI_COMM_NULL;
                  if (group != MPI_GROUP_EMPTY) {
                    given = give_with_hints(make_parentless(group, tag, handler), info);
                  }
                })

ISOMER_MPI_CALL(Intercomm_create_from_groups,
                (MPI_Group local_group, int local_leader, MPI_Group remote_group, int remote_leader,
                 const char* tag, MPI_Info info, MPI_Errhandler handler, MPI_Comm* made),
                given_for_communicator(handler), {
                  MPI_Comm& given = required(made, "newintercomm");
                  given = MPI_COMM_NULL;
                  if (local_group != MPI_GROUP_EMPTY && remote_group != MPI_GROUP_EMPTY) {
                    const Ref<Communicator> local = make_parentless(local_group, tag, handler);
                    const auto find_bridge = [&] {
                      return bridge_to(*local, group_of(remote_group), remote_leader, tag);
                    };
                    given = give_with_hints(join_groups(*local, local_leader, find_bridge), info);
                  }
                })

}  // namespace isomer::mpi
