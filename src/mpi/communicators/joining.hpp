// Joining two groups into an intercommunicator, through their leaders.
#pragma once

#include <functional>

#include "mpi/communicators/agreement.hpp"

namespace isomer::mpi {

struct Bridge {
  Envelope envelope;
  int remote_leader;  // its rank in the job
};

/// Collective over both groups. Only the leader calls `find_bridge`; if that fails, so does the
/// call on its whole group.
Ref<Communicator> join_groups(Communicator& local, int leader,
                              const std::function<Bridge()>& find_bridge);

}  // namespace isomer::mpi
