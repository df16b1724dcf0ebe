// The way to other nodes. It is a module of its own, in `ucx/`, which only jobs of several nodes
// load.
#pragma once

#include <csignal>
#include <functional>
#include <memory>

#include "symmetric_heap/address.hpp"
#include "transport/endpoint.hpp"

namespace isomer::transport {

using ProcessFilter = std::function<bool(ProcessId process)>;

/// Memory is registered with a card in aligned chunks of this size.
constexpr std::size_t registration_chunk = 16 * mebibyte;

/// Puts and gets that a card carries out without the target's processor. They keep no order. The
/// calls take their endpoint's lock, and may wait.
class RdmaQueue {
 public:
  RdmaQueue() = default;
  RdmaQueue(const RdmaQueue&) = delete;
  RdmaQueue& operator=(const RdmaQueue&) = delete;
  virtual ~RdmaQueue() = default;

  /// The range lies in one chunk. False if a card cannot reach it, and then nothing has happened.
  /// `data` is free on return, and `into` is filled by then if the caller `waits`.
  virtual bool try_put(ProcessId process, symmetric::Place place, ConstBytes data) = 0;
  virtual bool try_get(ProcessId process, symmetric::Place place, Bytes into, bool waits) = 0;

  /// Completes what is under way now at the processes that `selects` is true of.
  virtual void flush(const ProcessFilter& selects) = 0;

  /// Under the endpoint's lock: whether there is nothing to flush.
  virtual bool is_idle() const noexcept = 0;
};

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

  /// Whether some peer may reach this process's symmetric memory by RDMA.
  virtual bool uses_rdma() const = 0;

  /// Only if it does.
  virtual std::unique_ptr<RdmaQueue> make_rdma_queue(Endpoint& endpoint) = 0;

  /// After symmetric memory is opened, and before it is closed. There are no RDMA queues.
  virtual void watch_symmetric_memory() = 0;
  virtual void forget_symmetric_memory() = 0;
};

/// Loads the module, and opens the network. Collective over the job.
std::unique_ptr<Network> open_network();

/// At exit, libraries' destructors run in an order that depends on how they were loaded. The
/// module's calls this, so that a face which finalizes at exit always does so while UCX works.
extern void (*before_network_unloads)();

/// What the module must undo of the way in which UCX was loaded.
struct UcxLoading {
  bool is_first_user;      // nothing else in the process had loaded it
  bool has_put_hooks_off;  // UCX's hooks on memory, which a later user may want
  stack_t signal_stack;    // this thread's, from before
};

/// What the module exports, under this name.
extern "C" Network* isomer_make_network(const UcxLoading& loading);

}  // namespace isomer::transport
