// The way to other nodes. It is a module of its own, in `ucx/`, which a process loads only if it
// has a peer there.
#pragma once

#include <csignal>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "transport/endpoint.hpp"

namespace isomer::transport {

class Network {
 public:
  Network() = default;
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  virtual ~Network() = default;

  /// Attaches a transport to `endpoint`, and from now on serves it while the program computes. The
  /// main endpoint comes first.
  virtual void connect(Endpoint& endpoint) = 0;

  /// Comes before `connect` for a further endpoint. False if the system's limits leave no room.
  virtual bool try_reserve_transport() = 0;

  /// What another process must be told to reach the main endpoint.
  virtual std::vector<std::byte> contact() const = 0;

  /// For processes that were not met as the job started. It lets their hosts connect.
  struct Peer {
    ProcessId process;
    std::vector<std::byte> contact;
  };
  virtual void admit(std::span<const Peer> peers) = 0;

  /// If it was opened alone: its part in the others' `open_network`.
  virtual void meet_job() = 0;

  /// Tells peers that this process may exit, and waits until they have all that it has sent. To
  /// lose one is no fault from here on, until `resume`.
  enum class Farewell : bool { to_guests, to_all };
  virtual void say_farewell(Farewell whom) = 0;
  virtual void resume() = 0;

  /// Connects to a process of another job and waits for its answer, so that its loss is noticed.
  virtual void watch(ProcessId guest) = 0;

  /// These two under that endpoint's lock. A connection that is lost does not count.
  virtual bool is_connected(Endpoint& endpoint, ProcessId guest) = 0;
  virtual void disconnect(Endpoint& endpoint, ProcessId guest) = 0;

  /// Before the endpoints close. Afterwards nothing more is sent.
  virtual void stop_serving() = 0;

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

struct NetworkPlan {
  /// Only the first is collective. The last comes too late for RDMA.
  enum Occasion { with_job, alone, for_guests } occasion;
  bool is_simulated;
};

/// Loads the module, and opens the network.
std::unique_ptr<Network> open_network(NetworkPlan plan);

/// Loads the module, and says what a job on several hosts would use on this one. It needs no job.
std::string describe_network();

/// At exit, libraries' destructors run in an order that depends on how they were loaded. The
/// module's calls this, so that a face which finalizes at exit always does so while UCX works.
extern void (*before_network_unloads)();

/// And then this, for a runtime that rests.
extern void (*as_network_unloads)();

/// What the module must undo of the way in which UCX was loaded.
struct UcxLoading {
  bool is_first_user;      // nothing else in the process had loaded it
  bool has_put_hooks_off;  // UCX's hooks on memory, which a later user may want
  stack_t signal_stack;    // this thread's, from before
};

/// What the module exports, under these names.
extern "C" Network* isomer_make_network(const UcxLoading& loading, NetworkPlan plan);
extern "C" void isomer_describe_network(std::string& description);

}  // namespace isomer::transport
