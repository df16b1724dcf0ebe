// This rank's parts of the memory that oshrun reads: what it waits for, and its counts.
#pragma once

#include "base/tally.hpp"
#include "base/wait_note.hpp"

namespace isomer::job {

/// Asks the launcher where they are. For `join`.
void locate_shared_records();

/// Each is mapped on first use. Null under other launchers, in a forked child, or if it is out of
/// reach; the sheet also without `--report`.
RankNotes* own_wait_notes() noexcept;
tally::Sheet* own_tally_sheet() noexcept;

}  // namespace isomer::job
