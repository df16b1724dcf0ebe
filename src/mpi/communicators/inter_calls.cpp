// Intercommunicators: making one, merging one, and its remote group.
#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/communicators/agreement.hpp"
#include "mpi/communicators/creation.hpp"
#include "mpi/communicators/joining.hpp"

namespace isomer::mpi {
namespace {

Communicator& intercommunicator_of(MPI_Comm handle) {
  Communicator& communicator = communicator_of(handle);
  if (!communicator.is_inter()) fail(MPI_ERR_COMM, "the communicator has no remote group");
  return communicator;
}

Bridge bridge_over(const Communicator& local, const Communicator& peer, int remote_leader,
                   int tag) {
  if (!peer.has_peer(remote_leader)) {
    fail(MPI_ERR_RANK, "remote_leader {} is out of range: peer_comm has ranks 0 to {}",
         remote_leader, peer.peer_count() - 1);
  }
  return bridge_by_messages(local, peer.process_of(remote_leader),
                            {peer.context(Traffic::intercomm_create), checked_tag(tag)});
}

Ref<Communicator> merge_groups(Communicator& inter, bool is_high) {
  const std::vector highs = gather_records(inter, static_cast<int>(is_high));
  const RankList& local = inter.local_ranks();
  const RankList& remote = inter.remote_ranks();
  RankList ranks = highs.front() == highs.back() ? all_ranks({local, remote})
                   : is_high                     ? remote.followed_by(local)
                                                 : local.followed_by(remote);
  Ref<Communicator> merged = make_child(inter, {std::move(ranks)});
  agree_on_context(inter.group().name(), *merged);
  return merged;
}

}  // namespace

ISOMER_MPI_CALL(Intercomm_create,
                (MPI_Comm comm, int leader, MPI_Comm peer_comm, int remote_leader, int tag,
                 MPI_Comm* made),
                comm, {
                  MPI_Comm& given = required(made, "newintercomm");
                  given = give_communicator(join_groups(intracommunicator_of(comm), leader, [&] {
                    return bridge_over(communicator_of(comm), communicator_of(peer_comm),
                                       remote_leader, tag);
                  }));
                })

ISOMER_MPI_CALL(Intercomm_merge, (MPI_Comm comm, int high, MPI_Comm* made), comm, {
  MPI_Comm& given = required(made, "newintracomm");
  given = give_communicator(merge_groups(intercommunicator_of(comm), high != 0));
})

ISOMER_MPI_CALL(Comm_test_inter, (MPI_Comm comm, int* flag), comm,
                { required(flag, "flag") = communicator_of(comm).is_inter(); })

ISOMER_MPI_CALL(Comm_remote_size, (MPI_Comm comm, int* size), comm,
                { required(size, "size") = intercommunicator_of(comm).peer_count(); })

ISOMER_MPI_CALL(Comm_remote_group, (MPI_Comm comm, MPI_Group* group), comm, {
  MPI_Group& given = required(group, "group");
  given = give_group(intercommunicator_of(comm).remote_ranks(), communicator_of(comm).session());
})

}  // namespace isomer::mpi
