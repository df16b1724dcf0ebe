// Gives every rank on a node the segments of every other. The descriptors go round a ring of Unix
// sockets, so a rank holds two connections however many neighbours it has:
//
//     rank 0 -> rank 1 -> rank 2 -> back to rank 0
//
// Each sends its own segments on, and then what it receives, until all have been all the way round.
#pragma once

#include <functional>
#include <optional>
#include <span>

#include "platform/unix_socket.hpp"
#include "symmetric_heap/segment.hpp"

namespace isomer {

class SegmentRing {
 public:
  using Take = std::function<void(int owner, std::size_t position, const Segment& segment)>;

  SegmentRing();

  /// For this rank to publish.
  Invitation invitation() const noexcept;

  /// The rank whose invitation `pass_round` needs.
  static int previous_rank() noexcept;

  /// Collective over the node. Calls `take` for each of the other ranks' segments, with its
  /// position in its owner's list. That list may have gaps, which are null.
  void pass_round(const Invitation& of_previous, std::span<const Segment* const> own,
                  const Take& take);

 private:
  std::optional<UnixListener> listener_;  // unless this rank is alone on its node
};

}  // namespace isomer
