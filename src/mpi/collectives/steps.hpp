// The steps of each decoded collective. On an intracommunicator they are those of src/collectives.
// On an intercommunicator each group runs such collectives, and their first members pass the data
// across.
#pragma once

#include "collectives/collectives.hpp"
#include "mpi/collectives/movements.hpp"
#include "mpi/collectives/reductions.hpp"

namespace isomer::mpi {

void add_steps(const collectives::Call& call, const Communicator& comm, const Barrier& barrier);
void add_steps(const collectives::Call& call, const Communicator& comm, const Broadcast& broadcast);
void add_steps(const collectives::Call& call, const Communicator& comm, const Gather& gather);
void add_steps(const collectives::Call& call, const Communicator& comm, const Scatter& scatter);
void add_steps(const collectives::Call& call, const Communicator& comm, const Allgather& allgather);
void add_steps(const collectives::Call& call, const Communicator& comm, const Alltoall& alltoall);

// What these are given stays where it is for as long as the schedule.
void add_steps(const collectives::Call& call, const Communicator& comm, const Allreduce& allreduce);
void add_steps(const collectives::Call& call, const Communicator& comm, const Reduce& reduce);
void add_steps(const collectives::Call& call, const Communicator& comm, const Scan& scan);
void add_steps(const collectives::Call& call, const Communicator& comm,
               const ReduceScatter& reduce);

/// For a bystander, who only keeps count of the collectives.
struct NoSteps : Barrier {};
inline void add_steps(const collectives::Call& /*call*/, const Communicator& /*comm*/,
                      const NoSteps& /*none*/) {}

}  // namespace isomer::mpi
