// Waiting for what a rank on this node brings about, by a message or by handling one of ours.
#pragma once

#include "progress/wait.hpp"
#include "rma/node/transport.hpp"

namespace isomer::rma {

/// `wait_until`, which for about as long as a prompt answer takes polls only the inbox. `done`
/// takes no lock.
template <class Done, class Describe = SayNothing>
[[gnu::always_inline]] inline void wait_watching_inbox(Done done, Describe describe = {}) {
  send_held_messages();
  if (done()) return;
  if (!progress_lock.is_shared()) {
    const ProgressGuard guard;
    if (clear_node_transport != nullptr && clear_node_transport->watch(done)) return;
  }
  wait_until(done, describe);
}

}  // namespace isomer::rma
