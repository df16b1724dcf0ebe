// The shortest way for a run of short messages from one context to one rank on this node.
#pragma once

#include "rma/node/transport.hpp"

namespace isomer::rma {

/// It has at hand what `post` must look up. It also makes no call, so its caller saves few
/// registers: between two rows of a stencil, every store costs the overlap of one more iteration.
class Shortcut {
 public:
  Shortcut() = default;

  /// `last` and `until_poll` are the carrier's.
  Shortcut(NodeTransport::Peer& peer, Ticket& last, unsigned& until_poll) noexcept
      : peer_(&peer), last_(&last), until_poll_(&until_poll) {}

  /// The fast path of `post`, for a message that fits one slot and is no access, if the context's
  /// last to that rank fetched nothing and has not been completed. `write(message)` stores it and
  /// returns its size. It takes the lock.
  template <class Write>
  [[gnu::always_inline]] bool try_post(Topic topic, Write write) const noexcept {
    const BiasedLock::QuickGuard guard(progress_lock);
    NodeTransport* const node = clear_node_transport;
    if (!guard || node == nullptr || !peer_->is_awaited || !peer_->inbox->has_issued(*last_))
        [[unlikely]] {
      return false;
    }
    if (node->try_send_again(*peer_, topic, write, *last_)) [[likely]] {
      return true;
    }
    // The room that we know of runs out in each lap of the inbox, so nothing need be counted.
    *until_poll_ = 0;
    return false;
  }

 private:
  NodeTransport::Peer* peer_ = nullptr;
  Ticket* last_ = nullptr;
  unsigned* until_poll_ = nullptr;
};

}  // namespace isomer::rma
