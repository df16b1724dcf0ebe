// This process's endpoints, with the network and the progress thread that serve them.
//
// A further endpoint only sends requests, to peers' main endpoints, and receives their replies. So
// its thread takes no lock that another thread's one-sided calls need. Each costs an inbox and, in
// a job of several nodes, a UCX worker with connections of its own, so they are made on first use,
// and shared once there are `most_engines`.
#pragma once

#include "transport/endpoint.hpp"
#include "transport/network.hpp"

namespace isomer::transport {

/// Opens the main endpoint. Collective over the job, once the arena is open.
void start();

/// Collective over the job, after its last barrier.
void stop();

/// Null in a job of one node.
Network* network() noexcept;

/// Under the progress lock: keeps memory to which a peer may still write, until none can.
void hold_until_stopped(std::shared_ptr<void> object);

// Any thread may call these, without a lock.

/// The next further endpoint in turn. It is the main one unless calls are concurrent.
Endpoint& deal_endpoint();

/// The same for all of a thread's calls. The first thread that asks gets the main endpoint.
Endpoint& endpoint_of_this_thread();

}  // namespace isomer::transport
