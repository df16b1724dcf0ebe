#include "mpi/communicators/joining.hpp"

#include <algorithm>

#include "collectives/blocking.hpp"
#include "job/job.hpp"
#include "mpi/communicators/creation.hpp"
#include "mpi/errors/failure.hpp"

namespace isomer::mpi {
namespace {

/// What a leader tells the other leader, and then its own group.
struct Introduction {
  ContextId offer = 0;
  std::size_t size = 0;  // of the other group; 0 if the leader has failed
};

Introduction meet_remote_leader(const Communicator& local, const Bridge& bridge,
                                std::vector<int>& remote) {
  const auto& [envelope, other] = bridge;
  if (local.local_ranks().contains(other)) {
    fail(MPI_ERR_RANK, "the remote leader, rank {} of the job, is in the local group", other);
  }
  const std::vector<int> ranks = local.local_ranks().expanded();
  const Introduction own{new_context(), ranks.size()};
  Introduction theirs;
  swap_with(other, envelope, bytes_of(own), writable_bytes_of(theirs));
  remote.resize(theirs.size);
  swap_with(other, envelope, std::as_bytes(std::span(ranks)),
            std::as_writable_bytes(std::span(remote)));
  return {std::min(own.offer, theirs.offer), theirs.size};
}

}  // namespace

Ref<Communicator> join_groups(Communicator& local, int leader,
                              const std::function<Bridge()>& find_bridge) {
  if (!local.has_peer(leader)) {
    fail(MPI_ERR_RANK, "local_leader {} is out of range: the local group has ranks 0 to {}", leader,
         local.size() - 1);
  }
  Introduction agreed;
  std::vector<int> remote;
  std::exception_ptr failure;
  try {
    if (local.rank() == leader) agreed = meet_remote_leader(local, find_bridge(), remote);
  } catch (const Failure&) {
    failure = std::current_exception();  // the group must hear of it first
  }
  collectives::broadcast(local.group(), writable_bytes_of(agreed), leader);
  if (failure) std::rethrow_exception(failure);
  if (agreed.size == 0) fail(MPI_ERR_OTHER, "the call failed on the local leader, rank {}", leader);
  remote.resize(agreed.size);
  collectives::broadcast(local.group(), std::as_writable_bytes(std::span(remote)), leader);

  for (const int rank : remote) {
    if (!local.local_ranks().contains(rank)) continue;
    fail(MPI_ERR_COMM, "rank {} of the job is in both groups", rank);
  }
  Ref<Communicator> joined = make_child(local, {local.local_ranks(), remote});
  joined->identify(agreed.offer);
  return joined;
}

}  // namespace isomer::mpi
