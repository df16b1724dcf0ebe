// Memory that MPI allocates for the program. It lies in the arena, where the node's other ranks
// reach it by loads and stores. With many ranks on a node the arenas are smaller than its memory,
// since all must fit one address space; what is too large for them gets a segment of its own.
#pragma once

#include <cstddef>
#include <optional>

#include "symmetric_heap/budget.hpp"
#include "symmetric_heap/segment.hpp"

namespace isomer {

class Allocation {
 public:
  enum class Use {
    buffer,         // a forked child gets a copy
    window,         // likewise, and it starts out as zeros
    shared_window,  // zeros, which a child shares as other ranks do
  };

  /// Fails with the reason if the node has no room. `alignment` is a power of two.
  Allocation(std::size_t size, std::size_t alignment, Use use);
  ~Allocation();
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;

  Bytes bytes() const noexcept { return bytes_; }

  /// Null if it lies in the arena. Otherwise it is at the start of this segment.
  const Segment* own_segment() const noexcept { return segment_ ? &*segment_ : nullptr; }

 private:
  budget::Grant grant_;
  std::byte* block_ = nullptr;  // of the arena
  std::optional<Segment> segment_;
  Mapping mapping_;
  Bytes bytes_;
  Bytes placed_by_first_touch_;  // of the arena
};

}  // namespace isomer
