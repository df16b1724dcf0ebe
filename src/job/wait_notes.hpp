// This rank's part of the memory in which oshrun reads what the ranks wait for.
#pragma once

#include "base/wait_note.hpp"

namespace isomer::job {

/// Asks the launcher where it is. For `join`.
void locate_wait_notes();

/// Maps it on first use. Null under other launchers, in a forked child, or if it is out of reach.
RankNotes* own_wait_notes() noexcept;

}  // namespace isomer::job
