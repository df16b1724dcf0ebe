// The helper for the network. Nothing completes over UCX unless its target polls, so this thread
// polls each link that the program has left alone.
#pragma once

#include <chrono>
#include <mutex>
#include <thread>
#include <vector>

#include "platform/descriptor.hpp"
#include "rma/network/link.hpp"

namespace isomer::rma {

/// It takes a link over when that link's alarm goes off, and then sleeps until something arrives.
/// While the program polls it is not woken at all, since it would only take the program's core.
class Watcher {
 public:
  /// Unless `devices_signal`, arming a worker succeeds and yet nothing wakes its sleeper.
  explicit Watcher(bool devices_signal);
  ~Watcher();
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;

  /// The link outlives the watcher.
  void watch(Link& link);

 private:
  struct Watched {
    Link* link;
    int arrivals;  // its worker's descriptor
  };

  void run();

  std::chrono::microseconds longest_sleep_;
  Descriptor news_;  // of a change to what the mutex guards
  std::mutex mutex_;
  std::vector<Watched> newcomers_;
  bool is_stopping_ = false;
  std::thread thread_;
};

}  // namespace isomer::rma
