// The way to other nodes. It is a module of its own, which only jobs of several nodes load.
#pragma once

#include <csignal>
#include <memory>

#include "rma/carrier.hpp"
#include "rma/transport.hpp"

namespace isomer::rma {

class Network {
 public:
  Network() = default;
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  virtual ~Network() = default;

  /// The request channel's transport. The runtime polls it.
  virtual Transport& transport() noexcept = 0;

  /// From now until `leave`, peers are served while the program computes. The channel is open.
  virtual void start_serving() = 0;

  /// Collective over the job. Afterwards no peer needs this rank, and nothing more is sent.
  virtual void leave() = 0;

  /// A `separate` carrier shares no lock or connection with the others, as far as there are enough.
  virtual std::unique_ptr<Carrier> make_carrier(std::atomic<int>& outstanding, bool separate) = 0;

  /// Whether some peer may reach this rank's symmetric memory by UCX's puts and gets.
  virtual bool uses_rdma() const = 0;

  /// After symmetric memory is opened, and before it is closed. There are no carriers.
  virtual void watch_symmetric_memory() = 0;
  virtual void forget_symmetric_memory() = 0;
};

/// Loads the module, and opens the network. Collective over the job.
std::unique_ptr<Network> open_network();

/// What the module must undo of the way in which UCX was loaded.
struct UcxLoading {
  bool is_first_user;      // nothing else in the process had loaded it
  bool has_put_hooks_off;  // UCX's hooks on memory, which a later user may want
  stack_t signal_stack;    // this thread's, from before
};

/// What the module exports, under this name.
extern "C" Network* isomer_make_network(const UcxLoading& loading);

/// Null in a job of one node.
Network* network() noexcept;

}  // namespace isomer::rma
