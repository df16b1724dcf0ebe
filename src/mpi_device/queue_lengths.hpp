// How full the matching queues are. The queues keep no lengths, since every message would pay for
// that, so these walk them. Any thread that is outside the progress lock may call them, whatever
// the thread level, and whether or not the device runs.
#pragma once

#include <cstddef>
#include <optional>

#include "matching/key.hpp"

namespace isomer::device {

/// Of one context, or else of the program's own messages on every communicator.
std::size_t count_posted(std::optional<matching::ContextId> context);
std::size_t count_unexpected(std::optional<matching::ContextId> context);

/// What counts against the budget for unexpected messages.
std::size_t count_unexpected_bytes();

/// A queued send is complete a moment before the thread that sent it has counted it. Both happen
/// under the progress lock, so after this every send that is known to be complete is counted.
void await_counts_of_sends();

}  // namespace isomer::device
