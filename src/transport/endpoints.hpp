// This process's endpoints, with the network and the progress thread that serve them.
//
// A further endpoint only sends requests, to peers' main endpoints, and receives their replies. So
// its thread takes no lock that another thread's one-sided calls need. Each costs an inbox and, in
// a job of several nodes, a UCX worker with connections of its own, so they are made on first use,
// and shared once there are `most_engines`.
#pragma once

#include "transport/endpoint.hpp"
#include "transport/network.hpp"
#include "transport/shm/door.hpp"

namespace isomer::transport {

/// Opens the main endpoint, once the arena is open. It is collective if the job has met.
void start();

/// For a rank that has started alone, once the job has met: its part in the others' `start`.
void meet_job();

/// Between sessions, the endpoints stay open, but peers are told that this process may exit.
void rest();
void resume();

/// The first is collective over the job, after its last barrier.
enum class Stop : bool { with_job, after_rest };
void stop(Stop how);

/// Null in a job of one node, until it has a guest on another.
Network* network() noexcept;

// For introductions.hpp.
Network& ensure_network(bool is_simulated);
Door& open_door();

/// Drops all connections to an idle guest, and calls `forget_its_messages` under the
/// progress lock. False if some of those may have yet to be handled, or the network still connects
/// the two.
bool try_disconnect(ProcessId guest, const std::function<void()>& forget_its_messages);

/// Under the progress lock: keeps memory to which a peer may still write, until none can.
void hold_until_stopped(std::shared_ptr<void> object);

// Any thread may call these, without a lock.

/// The next further endpoint in turn. It is the main one unless calls are concurrent.
Endpoint& deal_endpoint();

/// The same for all of a thread's calls. The first thread that asks gets the main endpoint.
Endpoint& endpoint_of_this_thread();

}  // namespace isomer::transport
