// The thread that serves peers on this node while the program computes.
#pragma once

#include <atomic>
#include <cstdint>
#include <thread>

#include "progress/engine.hpp"

namespace isomer::transport {

/// It sleeps, at no cost, until a peer rings or an engine calls it on duty. On duty it looks in
/// every millisecond or so, and keeps out of the way of a program that polls by itself.
class ProgressThread {
 public:
  ProgressThread();
  ~ProgressThread();
  ProgressThread(const ProgressThread&) = delete;
  ProgressThread& operator=(const ProgressThread&) = delete;

 private:
  void run(std::uint32_t wakes_seen);

  std::atomic<bool> stopping_{false};
  std::thread thread_;
};

/// For a thread of the runtime's own that holds the engine's lock: polls for as long as there is
/// work, up to a limit. Says whether there is more.
bool poll_while_busy(ProgressEngine& engine);

}  // namespace isomer::transport
