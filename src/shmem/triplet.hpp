// Team arithmetic: which PEs of a parent team make up a new one.
#pragma once

#include <algorithm>
#include <cstdint>

namespace isomer::shmem {

/// The PEs start, start + stride, and so on: `size` of them.
struct Triplet {
  int start;
  int stride;
  int size;

  /// Whether these are distinct PEs of a parent with `parent_size` members. The other members
  /// of this type assume so.
  constexpr bool fits(int parent_size) const noexcept {
    if (size < 1 || (stride == 0 && size > 1)) return false;
    const std::int64_t last = start + std::int64_t{stride} * (size - 1);
    return start >= 0 && start < parent_size && last >= 0 && last < parent_size;
  }

  constexpr int at(int index) const noexcept { return start + stride * index; }

  constexpr bool contains(int pe) const noexcept {
    if (pe == start) return true;
    if (size == 1 || (pe - start) % stride != 0) return false;
    const int index = (pe - start) / stride;
    return index > 0 && index < size;
  }

  bool operator==(const Triplet&) const = default;
};

/// A parent's PEs laid out in rows of a positive `width`. The last row may be short.
struct TeamGrid {
  int parent_size;
  int width;

  constexpr Triplet row_of(int pe) const noexcept {
    const int start = pe - pe % width;
    return {start, 1, std::min(width, parent_size - start)};
  }

  constexpr Triplet column_of(int pe) const noexcept {
    const int start = pe % width;
    return {start, width, (parent_size - 1 - start) / width + 1};
  }
};

}  // namespace isomer::shmem
