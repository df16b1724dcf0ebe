// The blocks that `malloc` gives out under `oshrun --shared-malloc`. They are borrowed from the
// arena as `MPI_Alloc_mem`'s are, so the node's ranks reach them in the same way, and a forked
// child gets a copy. Whatever cannot be had here comes from the C library, so nothing fails that
// would have worked.
#pragma once

namespace isomer::malloc_blocks {

/// Needs an open arena. It does nothing unless the allocator of shared_malloc/ is the process's.
void start_serving();

/// Before the arena closes. The blocks that the program has can still be used, resized and freed.
void stop_serving() noexcept;

}  // namespace isomer::malloc_blocks
