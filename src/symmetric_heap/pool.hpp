// A segment of this rank's, given out block by block. The heap is one, and the arena another.
//
// Free memory is zero and costs nothing, except for the *spare* ranges: those that were freed
// lately, and keep their pages so that a loop of allocating and freeing does not fault. When they
// come to more than a limit, all go back to the system. The same calls do so at the same moments.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>

#include "symmetric_heap/huge_pages.hpp"
#include "symmetric_heap/range_allocator.hpp"
#include "symmetric_heap/segment.hpp"

namespace isomer {

/// Not for several threads at once.
class Pool {
 public:
  struct Shape {
    OffsetRange range;      // of the segment, that is given out
    std::size_t unit;       // of sizes and offsets
    std::size_t alignment;  // the most that a block can have
    std::size_t most_spare_bytes;
  };

  /// A card may pin the memory in aligned parts of `granule` bytes, whose pages must then stay.
  struct Pinning {
    std::size_t granule;

    /// Told of whole granules that are about to be discarded, and in which no block lies.
    std::function<void(OffsetRange)> unpin;

    /// Calls `discard` unless the granule at that offset is pinned, and lets nobody pin it
    /// meanwhile.
    std::function<void(std::size_t offset, const std::function<void()>& discard)> unless_pinned;
  };

  /// The pages go to this rank's NUMA node.
  Pool(Segment segment, const Shape& shape);

  const Segment& segment() const noexcept { return segment_; }
  std::byte* base() const noexcept { return mapping_.start(); }
  std::size_t bytes_in_use() const noexcept { return in_use_; }

  /// Before the first allocation. The range and the alignment do not grow.
  void reshape(const Shape& shape);

  /// Null if there is no room, or `alignment` is too large or no power of two.
  std::byte* allocate(std::size_t size, std::size_t alignment);
  std::byte* allocate_zeroed(std::size_t size, std::size_t alignment);

  /// Nothing unless `block` is the start of a live block.
  std::optional<std::size_t> size_of(const void* block) const noexcept;

  /// These take a live block.
  void release(void* block);
  bool can_resize_in_place(const void* block, std::size_t size) const noexcept;
  bool resize_in_place(void* block, std::size_t size);

  /// Where the system allows, until the block is freed or resized.
  void use_huge_pages(void* block);

  /// Gives all spare memory back now.
  void discard_spares();

  void allow_pinning(Pinning pinning) { pinning_ = std::move(pinning); }

 private:
  std::size_t offset_of(const void* address) const noexcept;
  std::byte* allocate(std::size_t size, std::size_t alignment, bool zeroes);
  void note_used(OffsetRange range, bool zeroes);
  void note_freed(OffsetRange range);
  void add_spare(OffsetRange range);
  void clear(OffsetRange spare, OffsetRange pages);
  void clear_within_granule(OffsetRange spare, OffsetRange free);
  void zero(OffsetRange range) const noexcept;

  Segment segment_;
  Mapping mapping_;
  HugePages huge_pages_;
  RangeAllocator ranges_;
  Shape shape_;
  std::size_t in_use_ = 0;
  std::size_t dumped_ = 0;
  std::map<std::size_t, std::size_t> spares_;  // start to end; no two touch
  std::size_t spare_bytes_ = 0;
  std::optional<Pinning> pinning_;
};

}  // namespace isomer
