// The owner's side of pull.hpp, and the messages that pass between the two sides.
#pragma once

#include <array>
#include <cstdint>

#include "platform/cpu.hpp"
#include "rma/pull.hpp"
#include "transport/active_message.hpp"

namespace isomer::rma {

struct PullHeader {
  enum class Kind : std::uint32_t {
    clear_to_send,   // for `size` bytes
    piece,           // a `PieceHeader`, then the data
    staged_piece,    // of `size` bytes; a `MemoryKey` follows
    stage_read,      // the one that starts at position `size`
    leading_piece,   // the first, which nobody has asked for yet
    clear_for_rest,  // as `clear_to_send`, from a puller that will take a leading piece
  } kind;
  std::uint32_t number;  // of the offer
  std::uint64_t size;
};

/// Data starts on a line of the inbox, so that all of it can be streamed there.
struct PieceHeader {
  PullHeader header;
  std::array<std::byte, cache_line - sizeof(PullHeader)> padding{};
};
static_assert(sizeof(PieceHeader) <= transport::max_header);

/// For the kinds that a puller sends.
void answer_puller(ProcessId puller, const PullHeader& request);

/// A pull by the owner itself. It releases the offer.
void copy_own_offer(std::uint32_t number, const layout::Buffer& into);

/// For `stop_pulls`.
void forget_offers() noexcept;

}  // namespace isomer::rma
