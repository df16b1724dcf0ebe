// Cancelling a send. One that is still queued never leaves. Of one that awaits its match, only the
// receiver can decide, and its progress thread will do for that:
//
//     sender                               receiver
//             ---- the message --------->
//             ---- cancel -------------->  the same way, so it comes second
//     ends it <--- discarded ------------  only if the message is still unexpected
//             <--- cancel_handled -------
//
// A receiver in MPI_Finalize discards such messages unasked. That completes the send, and a later
// cancel of it still succeeds. It also takes back the receiver's warning, which is why a sender
// awaits every `cancel_handled` before its last barrier.
//
// An eager standard send is complete once it has left, and so is never cancelled after that.
#pragma once

#include "mpi_device/operation.hpp"

namespace isomer::device {

/// It takes the progress lock. The send then completes, with or without the fate `cancelled`.
void cancel(Send& send);

// The rest are called under the progress lock.

/// Tells a message that awaits its match from its sender's others.
std::uint64_t name_of_waiting(const Packet& packet, ConstBytes payload) noexcept;

/// Completes a send that was cancelled in its queue, and has now been taken out of that.
void end_unsent(Send& send);

void on_cancellation_packet(ProcessId peer, const Packet& packet);

bool all_cancels_handled() noexcept;

}  // namespace isomer::device
