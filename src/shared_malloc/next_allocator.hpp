// The allocator that the process would have had without ours.
#pragma once

#include <cstddef>

namespace isomer::shared_malloc {

struct NextAllocator {
  void* (*malloc)(std::size_t size) noexcept;
  void* (*calloc)(std::size_t count, std::size_t size) noexcept;
  void* (*realloc)(void* block, std::size_t size) noexcept;
  void (*free)(void* block) noexcept;
  void* (*aligned_alloc)(std::size_t alignment, std::size_t size) noexcept;
  void* (*memalign)(std::size_t alignment, std::size_t size) noexcept;
  int (*posix_memalign)(void** block, std::size_t alignment, std::size_t size) noexcept;
  void* (*valloc)(std::size_t size) noexcept;
  std::size_t (*malloc_usable_size)(void* block) noexcept;
};

/// Each function first looks them all up, since the loader and other libraries allocate before our
/// constructors would run. That is over before a second thread exists: starting one allocates.
[[gnu::visibility("hidden")]] extern NextAllocator next_allocator;

/// False if it is a sanitizer's, or another that the program has chosen, such as jemalloc. Those
/// have further calls, which would not know our blocks.
bool next_is_the_c_library() noexcept;

}  // namespace isomer::shared_malloc
