// What the algorithms that double or halve have in common. They want a power of two of peers, so
// the first few pair up with a neighbour, and only one of each pair takes a corner of the
// hypercube.
//
//     peers     0  1   2  3   4   5
//     corners   \0/    \1/    2   3
#pragma once

#include <bit>

#include "collectives/algorithms/algorithms.hpp"

namespace isomer::collectives {

class Hypercube {
 public:
  /// `favoured`, such as a root, takes its pair's corner. In other pairs the first does.
  explicit Hypercube(const Peers& peers, int favoured = -1) noexcept
      : size_(static_cast<int>(std::bit_floor(static_cast<unsigned>(peers.size())))),
        pairs_(peers.size() - size_),
        own_(peers.own),
        favoured_(favoured) {}

  int size() const noexcept { return size_; }
  int corner_of(int position) const noexcept {
    return position < 2 * pairs_ ? position / 2 : position - pairs_;
  }
  int corner() const noexcept { return corner_of(own_); }

  /// The first of the peers that a corner stands for. It may be one past the last corner.
  int first_at(int corner) const noexcept { return corner + std::min(corner, pairs_); }
  int peer_at(int corner) const noexcept {
    return favoured_ >= 0 && corner_of(favoured_) == corner ? favoured_ : first_at(corner);
  }
  int partner(int bit) const noexcept { return peer_at(corner() ^ bit); }

  bool is_paired() const noexcept { return own_ < 2 * pairs_; }
  bool sits_out() const noexcept { return peer_at(corner()) != own_; }
  int mate() const noexcept { return own_ ^ 1; }

 private:
  int size_;
  int pairs_;
  int own_;
  int favoured_;
};

/// A range of elements in two halves, of which a corner keeps the one that its `bit` names.
struct Halves {
  Halves(Slice whole, std::size_t element_size, bool keeps_upper) noexcept {
    const Slice lower{whole.start, whole.size / element_size / 2 * element_size};
    const Slice upper{lower.start + lower.size, whole.size - lower.size};
    kept = keeps_upper ? upper : lower;
    given = keeps_upper ? lower : upper;
  }

  Slice kept{};
  Slice given{};
};

/// A partial result. It starts as the peer's own terms, which are only read, and moves to room of
/// its own with the first combination. Temporaries are made only on peers that need them.
class Partial {
 public:
  /// `room` may be empty.
  Partial(Schedule& schedule, const Peers& peers, const Buffer& terms, const Buffer& room) noexcept
      : schedule_(schedule), peers_(peers), value_(terms), room_(room) {}

  const Buffer& value() const noexcept { return value_; }

  const Buffer& room() {
    if (room_.size == 0) room_ = schedule_.temporary(value_.size);
    return room_;
  }

  /// Ends the round by receiving a peer's partial result, which it gives, and combines the two.
  /// Afterwards only that slice of the value means anything.
  Buffer take_in(int from, Slice slice) {
    if (received_.size < slice.size) received_ = schedule_.temporary(slice.size);
    const Buffer theirs{received_.origin, slice.size};
    const Buffer ours = part(value_, slice);
    schedule_.receive(peers_[from], theirs);
    schedule_.end_round();
    const bool theirs_first = from < peers_.own;
    schedule_.combine(theirs_first ? theirs : ours, theirs_first ? ours : theirs,
                      part(room(), slice));
    value_ = room_;
    return theirs;
  }
  Buffer take_in(int from) { return take_in(from, {0, value_.size}); }

  /// Combines the terms of a pair. False for the peer that sits out.
  bool enter(const Hypercube& cube) {
    if (cube.sits_out()) {
      schedule_.send(peers_[cube.mate()], value_);
      schedule_.end_round();
      return false;
    }
    if (cube.is_paired()) take_in(cube.mate());
    return true;
  }

 private:
  Schedule& schedule_;
  const Peers& peers_;
  Buffer value_;
  Buffer room_;
  Buffer received_;
};

/// Ends a round in which the corner of a pair gives `data` to the peer that sat out.
inline void share_with_mate(Schedule& schedule, const Peers& peers, const Hypercube& cube,
                            const Buffer& data) {
  if (!cube.is_paired()) return;
  cube.sits_out() ? schedule.receive(peers[cube.mate()], data)
                  : schedule.send(peers[cube.mate()], data);
  schedule.end_round();
}

}  // namespace isomer::collectives
