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
