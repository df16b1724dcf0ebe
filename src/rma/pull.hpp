// Rendezvous: moving a long buffer of any memory. Its owner offers it, and one other process pulls.
//
// The owner sends a *ready-to-send*, which says where the buffer lies, inside a message of its
// caller's. The puller gets the data by itself if loads, the kernel or RDMA reach it. Either way it
// answers with a *clear-to-send* for the bytes that it still lacks, and the owner sends those in
// pieces. The buffer is free once the last piece has left.
//
//     owner                          puller
//     offer    --ready-to-send-->    pull: gets what it can by itself
//              <--clear-to-send--    for the rest, which may be nothing
//     backlog  --piece, piece, ...-> copies each into place
//
// On a node, an owner that waits does not stand idle for that round trip: it sends a *leading
// piece* at once. A puller that is not ready for that drops it, and asks for everything later.
//
// Where RDMA is the carrier, the owner packs each long piece into a stage and sends only its key.
// The puller reads it, and says so.
//
// Everything here is called under the progress lock, and nothing here waits.
#pragma once

#include <cstdint>

#include "job/processes.hpp"
#include "layout/buffer.hpp"
#include "progress/completion.hpp"

namespace isomer::rma {

/// An *announcement* is one of these, followed by a `MemoryKey` if the memory is `registered`.
struct ReadyToSend {
  std::uint64_t size;
  std::uint64_t address;  // what `find_shared` gave, or a pointer of the owner's
  std::uint32_t number;
  enum class Memory : std::uint8_t { shared, contiguous, scattered, registered } memory;
  bool owner_waits;
};

/// Lets `puller` pull `data`, which stays untouched until `done` is called. So long lasts the
/// announcement that this gives. An owner that is about to wait says so, and then does half of the
/// copying.
ConstBytes offer(ProcessId puller, const layout::Buffer& data, bool owner_waits, Callback& done);

/// Once that offer's announcement has left. The offer may be over already.
void send_leading_piece(std::uint32_t number);

bool is_announcement(ConstBytes bytes) noexcept;

inline std::size_t size_offered(ConstBytes announcement) noexcept {
  return load_unaligned<ReadyToSend>(announcement.data()).size;
}

inline std::uint32_t number_offered(ConstBytes announcement) noexcept {
  return load_unaligned<ReadyToSend>(announcement.data()).number;
}

/// Ends an offer that `puller` will never pull. Its `done` is given back instead of being called.
Callback& withdraw_offer(ProcessId puller, std::uint32_t number);

/// Fills `into`, which may be shorter than the offer or empty, and releases the owner's buffer. Any
/// number of pulls may be under way, and the owner may be this process.
void pull(ProcessId owner, ConstBytes announcement, const layout::Buffer& into, Callback& done);

/// For the runtime. Unlike the rest, these take the progress lock. The second comes after the main
/// endpoint has closed.
void start_pulls();
void stop_pulls();

}  // namespace isomer::rma
