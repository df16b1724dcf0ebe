// Hands out ranges of offsets. Its books lie apart from the memory they describe, so no stray put
// can damage them, and the same calls give the same offsets on every rank.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>
#include <utility>

namespace isomer {

/// From `start` up to `end`.
struct OffsetRange {
  std::size_t start;
  std::size_t end;

  std::size_t size() const noexcept { return end - start; }
};

/// Best fit, with neighbouring gaps joined.
class RangeAllocator {
 public:
  /// Offsets and sizes are multiples of `unit`, a power of two; so are `start` and `end`.
  RangeAllocator(std::size_t start, std::size_t end, std::size_t unit);

  /// `alignment` is a power of two.
  std::optional<std::size_t> allocate(std::size_t size, std::size_t alignment);

  /// The size, rounded up to the unit, of the live block that starts at `offset`.
  std::optional<std::size_t> size_of(std::size_t offset) const noexcept;

  /// The gap that holds `offset`, which is in no block.
  OffsetRange gap_around(std::size_t offset) const noexcept;

  /// These take a live block. `resize` never moves it, and fails if it cannot grow.
  bool can_resize(std::size_t offset, std::size_t size) const noexcept;
  void release(std::size_t offset);
  bool resize(std::size_t offset, std::size_t size);

 private:
  using Gaps = std::map<std::size_t, std::size_t>;

  std::optional<std::size_t> in_units(std::size_t size) const noexcept;
  std::optional<std::size_t> take(std::size_t gap_offset, std::size_t size, std::size_t alignment);
  void add_gap(std::size_t offset, std::size_t size);
  void remove_gap(Gaps::iterator gap);

  std::size_t end_;
  std::size_t unit_;
  Gaps gaps_;                                                   // offset to size; no two touch
  std::set<std::pair<std::size_t, std::size_t>> gaps_by_size_;  // size and offset
  std::unordered_map<std::size_t, std::size_t> blocks_;         // offset to size
};

}  // namespace isomer
