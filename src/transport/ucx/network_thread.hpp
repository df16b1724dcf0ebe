// The progress thread for the network. Nothing completes over UCX unless its target polls, so this
// thread polls each endpoint that the program has left alone.
#pragma once

#include <chrono>
#include <mutex>
#include <thread>
#include <vector>

#include "platform/event.hpp"
#include "transport/ucx/ucx_transport.hpp"

namespace isomer::transport {

/// It takes an endpoint over when that endpoint's timer goes off, and then sleeps until something
/// arrives. While the program polls it is not woken at all, since it would only take the program's
/// core.
class NetworkThread {
 public:
  /// Unless `devices_signal`, arming a worker succeeds and yet nothing wakes its sleeper.
  explicit NetworkThread(bool devices_signal);
  ~NetworkThread();
  NetworkThread(const NetworkThread&) = delete;
  NetworkThread& operator=(const NetworkThread&) = delete;

  /// The transport outlives the network thread. `arrivals` is its worker's event descriptor.
  void watch(UcxTransport& transport, int arrivals);

 private:
  struct Watched {
    UcxTransport* transport;
    int arrivals;  // its worker's descriptor
  };

  void run();

  std::chrono::microseconds longest_sleep_;
  Event news_;  // of a change to what the mutex guards
  std::mutex mutex_;
  std::vector<Watched> newcomers_;
  bool is_stopping_ = false;
  std::thread thread_;
};

}  // namespace isomer::transport
