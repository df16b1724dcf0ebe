// Under `oshrun --check`: the heap's blocks at the sizes that were asked for, and those that have
// been freed. All ranks have the same blocks, so an origin can judge an access by its own.
#pragma once

#include <cstddef>

namespace isomer::heap {

/// Until then, and after `forget_bounds`, the others do nothing.
void keep_bounds(const void* heap_start);
void forget_bounds() noexcept;

/// A block is new, or has a new size.
void note_block(const void* block, std::size_t size);
void note_freed(const void* block);

/// Fails unless this range of the heap lies within one live block.
void check_bounds(std::size_t offset, std::size_t size, int rank);

}  // namespace isomer::heap
