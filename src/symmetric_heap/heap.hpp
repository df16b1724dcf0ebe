// The symmetric heap. These calls are local: blocks are symmetric because every rank makes the
// same calls in the same order, and the caller adds the barriers.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "symmetric_heap/pool.hpp"

namespace isomer::heap {

/// Collective over the job: makes the heap and the program's static data symmetric. Static data
/// is in reach of loads and stores if `static_data::share` has succeeded before.
void open();

/// Local. The caller has made sure that no peer still uses this rank's symmetric memory.
void close() noexcept;

/// Collective over the job, once this rank is ready for its peers' accesses. They may then begin.
void publish();

/// Every rank must have the same limits, so that all get the same answers, and discard the same
/// pages at the same call. `open` settles them only within the node.
struct Limits {
  std::size_t capacity;
  std::size_t most_spare_bytes;

  bool operator==(const Limits&) const = default;
};
Limits limits() noexcept;

/// Before the first block is allocated: takes the least limits that any rank has.
void narrow(Limits least);

/// The same on every rank.
std::size_t capacity() noexcept;

/// Why this node cannot hold a new block of `size` bytes on each of its ranks, or `block` grown to
/// that size; nothing if it can. Ranks may differ, and must agree before they allocate.
std::optional<std::string> objection_to(std::size_t size, const void* block = nullptr);

/// See `Pool::allow_pinning`. It holds until the heap is closed.
void allow_pinning(Pool::Pinning pinning);

/// Null, on every rank alike, if the request cannot be met or `alignment` is no power of two.
/// Every block starts on a cache line.
void* allocate(std::size_t size, std::size_t alignment = 1);
void* allocate_zeroed(std::size_t size);

/// These fail, naming the address, if `block` is not the start of a live block.
void release(void* block);

/// Keeps the contents, in place if it can. Null, and the block stays, if there is no room.
void* reallocate(void* block, std::size_t size);

}  // namespace isomer::heap
