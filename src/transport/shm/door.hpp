// How two processes on a node come to map each other's arenas when they have not started together:
// they are of different jobs, or began with sessions. One calls at the other's Unix socket, where a
// thread answers:
//
//     caller   -- who I am, your id here, my arena -->   door
//              <-------- your id here, my arena ------
//
// So both can receive before either can send. Between jobs the connection stays open, and its end
// tells each that the other has gone.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <thread>

#include "job/guests.hpp"
#include "platform/event.hpp"
#include "platform/unix_socket.hpp"

namespace isomer::transport {

class Door {
 public:
  /// `on_mapped` is called once for each process, on any thread, before it can send to us.
  explicit Door(std::function<void(ProcessId)> on_mapped);
  ~Door();
  Door(const Door&) = delete;
  Door& operator=(const Door&) = delete;

  const Invitation& invitation() const noexcept { return listener_.invitation(); }

  /// For a process that has been admitted. It does nothing if the two know each other.
  void call_at(ProcessId process, const Invitation& theirs);

 private:
  void run();
  void answer(UnixConnection caller);
  void take_arena(ProcessId process, ProcessId own_id_there, std::size_t size, Descriptor arena);
  void keep(ProcessId process, UnixConnection connection);

  std::function<void(ProcessId)> on_mapped_;
  UnixListener listener_;
  Event news_;
  std::mutex mutex_;  // guards the next two, and the taking of an arena
  std::map<ProcessId, UnixConnection> guests_;
  bool is_stopping_ = false;
  std::thread thread_;
};

}  // namespace isomer::transport
