// Messages that came before their receives, and the budget for their payloads.
// Called under the progress lock.
#pragma once

#include <array>
#include <cstddef>
#include <memory>

#include "matching/context_facts.hpp"
#include "matching/unexpected_queue.hpp"
#include "mpi_device/operation.hpp"

namespace isomer::device {

struct Message : matching::Unexpected {
  ConstBytes payload() const noexcept {
    return {large ? large.get() : inline_payload.data(), size};
  }
  Match match() const noexcept;

  ProcessId sender;
  std::uint32_t size;
  Packet packet;
  std::array<std::byte, inline_limit> inline_payload;
  std::unique_ptr<std::byte[]> large;  // NOLINT(modernize-avoid-c-arrays): not zeroed
};

void start_unexpected(std::size_t budget) noexcept;
void stop_unexpected() noexcept;

void keep_unexpected(ProcessId sender, const Packet& packet, ConstBytes payload);

/// Counts those. A probe that has found nothing need not look again, or lock, until it grows.
extern Counter unexpected_arrivals;

// These two are for a message that has been removed from the queue, and both free it.

void free_message(Message& message);
void deliver_unexpected(Receive& receive, Message& message);

/// Discards the message of that name and tells its sender, unless it has been matched.
void discard_unexpected(ProcessId sender, const Key& envelope, std::uint64_t name);

/// The tag of a communicator's blocking collectives.
constexpr int blocking_tag = 0;

/// Whether a message may still be received once MPI has begun to end: one of its last barrier, of
/// OpenSHMEM's collectives, or the first of a later session.
constexpr bool outlives_mpi(const Key& key) noexcept {
  const Traffic traffic = traffic_of(key.context);
  return traffic >= Traffic::team || traffic == Traffic::from_group ||
         (traffic == Traffic::collective && key.tag == blocking_tag);
}

/// MPI will post no more receives: drops the other messages that are or become unexpected. A sender
/// that waits for a match is released.
void refuse_unexpected();

/// MPI starts again.
void accept_unexpected() noexcept;

/// For a sender that has left.
void drop_unexpected_from(ProcessId sender);

/// After MPI's last barrier: warns of those that their senders have not cancelled since.
void warn_of_refused();

/// What counts against the budget.
std::size_t unexpected_bytes() noexcept;

}  // namespace isomer::device
