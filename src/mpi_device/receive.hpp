// Receiving and probing. These take the progress lock.
#pragma once

#include <optional>

#include "mpi_device/operation.hpp"
#include "mpi_device/state.hpp"
#include "mpi_device/unexpected.hpp"
#include "progress/engine.hpp"

namespace isomer::device {

/// For a caller that holds the progress lock already.
[[gnu::always_inline]] inline void start_locked(Receive& receive) {
  if (auto* const message = static_cast<Message*>(state->unexpected.find(receive.key))) {
    state->unexpected.remove(*message);
    deliver_unexpected(receive, *message);
  } else {
    state->posted.post(receive);
  }
}

void start(Receive& receive);

/// `sender` is the process that the pattern's source stands for, or `any_source`.
Match receive_and_wait(ProcessId sender, const Key& pattern, const layout::Buffer& into);

/// Completes a receive as cancelled, unless it has matched.
void cancel(Receive& receive);

/// What one of the receives that are posted in that context waits for, if there is any.
void describe_posted(matching::ContextId context, Awaited& awaited);

/// The earliest unexpected message that matches. It does not poll.
std::optional<Match> peek(const Key& pattern);

/// The same, but no receive will match that message except the one started on it. Null if none.
Message* claim(const Key& pattern);
void start(Receive& receive, Message& claimed);

}  // namespace isomer::device
