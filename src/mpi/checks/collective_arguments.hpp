// Under `oshrun --check`: what the ranks of each MPI collective must agree on. Each function
// announces the current call, whose arguments have been decoded, and so are valid where they count.
#pragma once

#include "checks/enabled.hpp"
#include "mpi/collectives/movements.hpp"
#include "mpi/collectives/reductions.hpp"

namespace isomer::mpi::announce {

/// A call that has nothing to agree on but its name.
void call(Communicator& comm);

void broadcast(Communicator& comm, const Elements& data, int root);

/// A gather or a scatter.
enum class Towards : bool { root, members };
void rooted(Communicator& comm, const Elements& own, const PartArguments& all, int root,
            Towards towards);

void allgather(Communicator& comm, const Elements& own, const PartArguments& all);
void alltoall(Communicator& comm, const PartArguments& send, const PartArguments& receive);
void among_neighbours(Communicator& comm, const PartArguments& send, const PartArguments& receive);

/// Allreduce and the scans.
void reduction(Communicator& comm, const ReduceArguments& given);
void reduce(Communicator& comm, const ReduceArguments& given, int root);
void reduce_scatter(Communicator& comm, const ReduceArguments& given, const ReduceScatter& decoded);

}  // namespace isomer::mpi::announce
