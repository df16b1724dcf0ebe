// The MPI device: messages between ranks, matched by context, source and tag. Both faces'
// collectives use them too.
#pragma once

#include "job/processes.hpp"

namespace isomer::device {

/// From `rma::attach`. Not collective. Fails if ISOMER_POLLING names no policy that fits the job.
void start();

/// Before MPI's last barrier: waits until every send has left, those whose requests were freed
/// included.
void flush();

/// After that barrier: afterwards the device touches no buffer or request of MPI's.
void drain();

/// After every face's last barrier, and before `rma::detach`.
void stop();

/// For the end of a session, after which the device goes on: waits until no transfer is under way.
void settle();

/// Undoes `flush`, for a session after MPI_Finalize.
void reopen();

/// Under the progress lock, for a process of another job that has left.
void forget(ProcessId guest);

}  // namespace isomer::device
