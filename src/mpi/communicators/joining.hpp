// Joining two groups into an intercommunicator, through their leaders. The groups may be of
// different jobs.
#pragma once

#include <functional>

#include "job/job.hpp"
#include "mpi/communicators/agreement.hpp"

namespace isomer::mpi {

/// Sends `own` to the other leader, and gives what that one sends in the same call.
using Bridge = std::function<job::Value(ConstBytes own)>;

/// To a leader that can be reached already.
Bridge bridge_by_messages(const Communicator& local, ProcessId remote_leader, Envelope envelope);

/// Collective over both groups. Only the leader calls `find_bridge`; if that fails, so does the
/// call on its whole group, with the same class.
Ref<Communicator> join_groups(Communicator& local, int leader,
                              const std::function<Bridge()>& find_bridge);

}  // namespace isomer::mpi
