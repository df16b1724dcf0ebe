// The way to other nodes. It is a module of its own, in `ucx/`, which only jobs of several nodes
// load.
#pragma once

#include <csignal>
#include <memory>
#include <string>

#include "transport/endpoint.hpp"

namespace isomer::transport {

class Network {
 public:
  Network() = default;
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  virtual ~Network() = default;

  /// Attaches a transport to `endpoint`, and from now on serves it while the program computes. For
  /// the main endpoint, which comes first, this is collective over the job.
  virtual void connect(Endpoint& endpoint) = 0;

  /// Comes before `connect` for a further endpoint. False if the system's limits leave no room.
  virtual bool try_reserve_transport() = 0;

  /// Collective over the job. Afterwards no peer needs this process, and nothing more is sent.
  virtual void leave() = 0;

  /// For users: the devices in use, and the carrier.
  virtual std::string description() const = 0;

  /// Whether RDMA may be the carrier to some peer. The calls after this are only for then. Any
  /// thread may make them, with or without a lock.
  virtual bool uses_rdma() const = 0;

  /// For memory that stays mapped while the registration lives. Null if a card may not have it.
  virtual std::shared_ptr<Registration> register_memory(ConstBytes memory) = 0;

  /// The same for the buffer of one transfer, through the cache.
  virtual std::shared_ptr<Registration> register_buffer(ConstBytes buffer) = 0;

  /// Whether a registration of any of `memory` is held by more than the cache, which this empties.
  virtual bool is_in_use(ConstBytes memory) = 0;
};

/// Loads the module, and opens the network. Collective over the job.
std::unique_ptr<Network> open_network();

/// Loads the module, and says what a job on several hosts would use on this one. It needs no job.
std::string describe_network();

/// At exit, libraries' destructors run in an order that depends on how they were loaded. The
/// module's calls this, so that a face which finalizes at exit always does so while UCX works.
extern void (*before_network_unloads)();

/// What the module must undo of the way in which UCX was loaded.
struct UcxLoading {
  bool is_first_user;      // nothing else in the process had loaded it
  bool has_put_hooks_off;  // UCX's hooks on memory, which a later user may want
  stack_t signal_stack;    // this thread's, from before
};

/// What the module exports, under these names.
extern "C" Network* isomer_make_network(const UcxLoading& loading);
extern "C" void isomer_describe_network(std::string& description);

}  // namespace isomer::transport
