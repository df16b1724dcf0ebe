// What carries one endpoint's active messages: `shm/` on this node, and `ucx/` beyond it.
#pragma once

#include <array>
#include <vector>

#include "transport/active_message.hpp"

namespace isomer::transport {

/// An endpoint's handlers. It is guarded by that endpoint's lock.
class Dispatcher {
 public:
  /// Messages that arrive while an id has no handler are kept, and handled once it has one.
  void set_handler(HandlerId id, Handler handler);

  const Handler& handler(HandlerId id) const noexcept {
    return handlers_[static_cast<std::size_t>(id)];
  }

  [[gnu::always_inline]] void deliver(Address sender, HandlerId id, ConstBytes message) {
    to_completion([&] { handler(id) ? handler(id)(sender, message) : keep(sender, id, message); });
  }

 private:
  struct EarlyMessage {
    Address sender;
    HandlerId id;
    std::vector<std::byte> bytes;
  };

  [[gnu::cold]] void keep(Address sender, HandlerId id, ConstBytes message);

  std::array<Handler, static_cast<std::size_t>(HandlerId::count)> handlers_;
  std::vector<EarlyMessage> early_;
};

/// Its `poll` gives each message that arrives to its endpoint's `Dispatcher`, in the order of each
/// sender. It queues nothing: that is the job of the endpoint's `Backlog`. Besides, it must:
///
/// - carry payloads up to the limits in active_message.hpp;
/// - count `payload_released`, if that is given, once the payload is no longer read;
/// - tell its engine, by `note_holding`, while it holds messages back for coalescing;
/// - reach any endpoint that it has heard from, though only main ones publish an address.
class Transport : public ProgressSource {
 public:
  /// False if there is no room now.
  virtual bool try_send(const ActiveMessage& message) = 0;
};

}  // namespace isomer::transport
