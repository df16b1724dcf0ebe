// Which rank is the home of each piece of an allocation, and where among that rank's pieces.
#pragma once

#include <cstddef>
#include <cstdint>
#include <isomer/directory.hpp>
#include <vector>

namespace isomer::directory::detail {

/// Pieces that follow each other both in the allocation and at their home.
struct Stretch {
  std::size_t first;
  std::size_t count;
  int home;
  std::size_t slot;  // of the first: a home keeps its pieces in order

  std::size_t end() const noexcept { return first + count; }
};

class Placement {
 public:
  /// Refuses a kind that does not fit a communicator of `ranks`.
  Placement(const Kind& kind, std::size_t size, int ranks);

  std::size_t size() const noexcept { return size_; }
  std::size_t piece_size() const noexcept { return piece_size_; }
  std::size_t pieces_at(int rank) const noexcept;

  /// Equal on ranks that place every piece alike.
  std::uint64_t fingerprint() const noexcept;

  /// The pieces that hold the bytes from `begin` to `end`, which are inside the allocation.
  std::vector<Stretch> stretches(std::size_t begin, std::size_t end) const;

 private:
  void follow(const Kind::Rule& rule);
  void divide_evenly();
  Stretch stretch_from(std::size_t piece) const noexcept;

  std::size_t size_;
  std::size_t piece_size_;
  std::size_t pieces_ = 0;
  std::vector<int> homes_;
  std::vector<Stretch> table_;  // empty if pieces are dealt in turn, which would fill a long one
};

}  // namespace isomer::directory::detail
