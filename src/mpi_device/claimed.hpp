// Messages that a matched probe has claimed, and whose senders wait for their receipt.
//
// It is too late to cancel one. But a sender that has tried must not wait for the program's
// MPI_Mrecv, so the message is then received into a copy. Called under the progress lock.
#pragma once

#include "mpi_device/unexpected.hpp"

namespace isomer::device {

/// The message is about to be removed from the unexpected queue.
void note_claimed(const Message& message);

/// Lets the send of that name complete, if its message is claimed.
void release_claimed_sender(ProcessId sender, std::uint64_t name);

/// Delivers and frees a claimed message, or its copy.
void deliver_claimed(Receive& receive, Message& message);

void forget_claimed() noexcept;

}  // namespace isomer::device
