// The MPI device: messages between ranks, matched by context, source and tag. Both faces'
// collectives use them too.
#pragma once

namespace isomer::device {

/// After `rma::attach`. Not collective. Fails if ISOMER_POLLING names no policy that fits the job.
void start();

/// Before MPI's last barrier: waits until every send has left, those whose requests were freed
/// included.
void flush();

/// After that barrier: afterwards the device touches no buffer or request of MPI's.
void drain();

/// After every face's last barrier, and before `rma::detach`.
void stop();

}  // namespace isomer::device
