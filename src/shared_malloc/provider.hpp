// What the preloaded allocator of `oshrun --shared-malloc` and the runtime know of each other. The
// allocator is in every process of the job, the runtime only in ranks, and perhaps loaded late. So
// the allocator passes every call on to the C library until a runtime offers itself as provider.
#pragma once

#include <cstddef>

namespace isomer::shared_malloc {

/// Smaller blocks stay with the C library: it is quicker, and a shared block takes whole pages.
constexpr std::size_t smallest_block = std::size_t{64} << 10;

/// Any thread may call these at any time. They leave `errno` alone unless memory has run out.
struct Provider {
  /// Null leaves the block to the C library.
  void* (*allocate)(std::size_t size, std::size_t alignment, bool is_zeroed) noexcept;

  /// Zero, or false, if the block is not the provider's.
  std::size_t (*size_of)(const void* block) noexcept;
  bool (*release)(void* block) noexcept;

  /// As `realloc`, for a block of the provider's and a size that is not zero.
  void* (*reallocate)(void* block, std::size_t size) noexcept;
};

/// The arguments of `pthread_atfork`.
struct ForkHandlers {
  void (*before)();
  void (*in_parent)();
  void (*in_child)();
};

}  // namespace isomer::shared_malloc

/// From now on large blocks come from `provider`, which lasts for ever and takes them from the
/// `size` bytes at `start`. A later call names further memory. The number is `Provider`'s version.
extern "C" [[gnu::weak, gnu::visibility("default")]] void isomer_provide_malloc_1(
    const isomer::shared_malloc::Provider* provider, const void* start, std::size_t size) noexcept;

/// As `pthread_atfork`, but these run closer to the fork than any library's, however late the
/// runtime is loaded. Those may thus call `malloc`, and write to their blocks in the child.
extern "C" [[gnu::weak, gnu::visibility("default")]] void isomer_run_at_fork_1(
    const isomer::shared_malloc::ForkHandlers* handlers) noexcept;
