// Making communicators. A new one has its parent's error handler and session, and no name, hints or
// attributes. Unless it is given to the program with `give_communicator`, it ends with its last
// `Ref`.
#pragma once

#include "mpi/communicators/communicator.hpp"
#include "mpi/groups/group.hpp"

namespace isomer::mpi {

/// For the calls that take no intercommunicator.
Communicator& intracommunicator_of(MPI_Comm handle);

/// These are collective over `parent`, which may be an intercommunicator.

/// Keeps the topology.
Ref<Communicator> duplicate(Communicator& parent);

/// Empty where MPI_Comm_split gives MPI_COMM_NULL. Does not check `colour`.
Ref<Communicator> split(Communicator& parent, int colour, int key);

/// Empty on ranks outside `group`. The ranks of an intracommunicator may name disjoint groups.
Ref<Communicator> create_subset(Communicator& parent, const Group& group);

/// Collective over `group` alone. Threads that call it at once give different tags.
Ref<Communicator> create_among(Communicator& parent, const Group& group, int tag);

/// One that waits for `Communicator::identify`. It calls nobody.
Ref<Communicator> make_child(const Communicator& parent, Communicator::Members members);

/// MPI_COMM_NULL if it is empty.
inline MPI_Comm give_communicator(const Ref<Communicator>& communicator) noexcept {
  return communicator ? give_handle(*communicator) : MPI_COMM_NULL;
}

}  // namespace isomer::mpi
