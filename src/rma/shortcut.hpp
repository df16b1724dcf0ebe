// The shortest way for a run of short messages from one context to one rank on this node.
#pragma once

#include "job/job.hpp"
#include "rma/node/transport.hpp"

namespace isomer::rma {

/// It has at hand what `post` must look up. It also makes no call, so its caller saves few
/// registers: between two rows of a stencil, every store costs the overlap of one more iteration.
class Shortcut {
 public:
  Shortcut() = default;

  /// `last` and `until_poll` are the carrier's.
  Shortcut(NodeTransport& node, int rank, Ticket& last, unsigned& until_poll) noexcept
      : node_(&node), peer_(&node.peer(rank)), last_(&last), until_poll_(&until_poll) {}

  /// What it carries from now on. The message fits one slot and is no access.
  void set_message(Topic topic, std::size_t size) noexcept {
    cover_ = {job::rank(), static_cast<std::uint16_t>(size), topic, false};
  }

  /// The fast path of `post`, if the context's last message to that rank fetched nothing and has
  /// not been completed. `write(message)` stores it. It takes the lock.
  template <class Write>
  [[gnu::always_inline]] bool try_post(Write write) const noexcept {
    const BiasedLock::QuickGuard guard(progress_lock);
    if (!guard || clear_node_transport == nullptr || !peer_->is_awaited ||
        !peer_->inbox->has_issued(*last_)) [[unlikely]] {
      return false;
    }
    Inbox::Position at;
    if (!peer_->inbox->try_claim_slot(peer_->known_head, at)) [[unlikely]] {
      // The room that we know of runs out within a lap of the inbox, unless we poll meanwhile. So
      // nothing need be counted.
      *until_poll_ = 0;
      return false;
    }
    Inbox::Slot& slot = peer_->inbox->slot(at.slot);
    last_->extend_to(node_->note_sending(*peer_, slot, at));
    write(slot.message.data());
    Inbox::publish(slot, at, cover_);
    node_->rhythm_.after_sending(slot);
    return true;
  }

 private:
  NodeTransport* node_ = nullptr;
  NodeTransport::Peer* peer_ = nullptr;
  Ticket* last_ = nullptr;
  unsigned* until_poll_ = nullptr;
  Inbox::Cover cover_{};
};

}  // namespace isomer::rma
