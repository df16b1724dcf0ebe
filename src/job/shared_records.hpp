// This rank's parts of the memory that oshrun reads: what it waits for, and its counts.
//
// A rank calls at oshrun's Unix socket. The answer is a `bool` that says whether it is the first
// process to call as that rank. With it come the descriptors of all ranks' notes, if there are any,
// and then of their counts, if those are wanted.
#pragma once

#include "diagnostics/statistics.hpp"
#include "diagnostics/wait_note.hpp"

namespace isomer::job {

/// For `join`, under oshrun. False if an earlier process has been this rank.
bool fetch_shared_records(int rank);

/// Private under another launcher. Null with none, and in a forked child.
RankNotes* own_wait_notes() noexcept;

/// Null in a forked child, and unless oshrun itself has started the job with `--report`.
statistics::Record* own_statistics() noexcept;

}  // namespace isomer::job
