// The C library's allocation calls, as `oshrun --shared-malloc` preloads them. Each offers a large
// block to the provider, and passes all else on, bad arguments included. C++'s `new`, Fortran's
// `allocate` and `reallocarray` come through these.
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>
#include <cstring>

#include "shared_malloc/next_allocator.hpp"
#include "shared_malloc/provider.hpp"
#include "util/bytes.hpp"

namespace isomer::shared_malloc {
namespace {

std::atomic<const Provider*> current_provider{nullptr};

/// All of the provider's blocks lie between these, so most calls of `free` need not ask it.
std::atomic<std::uintptr_t> lowest_provided{UINTPTR_MAX};
std::atomic<std::uintptr_t> highest_provided{0};

void* try_provider(std::size_t size, std::size_t alignment = 1, bool is_zeroed = false) noexcept {
  if (size < smallest_block || !std::has_single_bit(alignment)) [[likely]] {
    return nullptr;
  }
  // Acquire: whoever gets a block also sees the bounds that hold it.
  const Provider* const provider = current_provider.load(std::memory_order_acquire);
  return provider != nullptr ? provider->allocate(size, alignment, is_zeroed) : nullptr;
}

/// Null if the block is surely the next allocator's.
const Provider* likely_provider_of(const void* block) noexcept {
  // Relaxed: the bounds only widen, and the program has ordered this call after the allocation.
  const bool is_within = address_of(block) >= lowest_provided.load(std::memory_order_relaxed) &&
                         address_of(block) < highest_provided.load(std::memory_order_relaxed);
  return is_within ? current_provider.load(std::memory_order_acquire) : nullptr;
}

std::size_t provided_size_of(const void* block) noexcept {
  const Provider* const provider = likely_provider_of(block);
  return provider != nullptr ? provider->size_of(block) : 0;
}

/// A small block moves to the provider when it grows large. One that is large already stays where
/// it is, since the C library can grow it without a copy.
void* reallocate_private(void* block, std::size_t size) noexcept {
  if (size < smallest_block) return next_allocator.realloc(block, size);
  const std::size_t held = next_allocator.malloc_usable_size(block);
  void* const moved = held < 2 * smallest_block ? try_provider(size) : nullptr;
  if (moved == nullptr) return next_allocator.realloc(block, size);
  if (block != nullptr) std::memcpy(moved, block, std::min(held, size));
  next_allocator.free(block);
  return moved;
}

}  // namespace
}  // namespace isomer::shared_malloc

namespace shared_malloc = isomer::shared_malloc;

#pragma GCC visibility push(default)
extern "C" {

void isomer_provide_malloc_1(const shared_malloc::Provider* provider, const void* start,
                             std::size_t size) noexcept {
  using namespace shared_malloc;
  if (!next_is_the_c_library()) return;
  lowest_provided = std::min(lowest_provided.load(), isomer::address_of(start));
  highest_provided = std::max(highest_provided.load(), isomer::address_of(start) + size);
  current_provider = provider;
}

void* malloc(std::size_t size) noexcept {
  void* const block = shared_malloc::try_provider(size);
  return block != nullptr ? block : shared_malloc::next_allocator.malloc(size);
}

void* calloc(std::size_t count, std::size_t size) noexcept {
  std::size_t total = 0;
  const bool overflows = __builtin_mul_overflow(count, size, &total);
  void* const block = overflows ? nullptr : shared_malloc::try_provider(total, 1, true);
  return block != nullptr ? block : shared_malloc::next_allocator.calloc(count, size);
}

void free(void* block) noexcept {
  const shared_malloc::Provider* const provider = shared_malloc::likely_provider_of(block);
  if (provider == nullptr || !provider->release(block)) shared_malloc::next_allocator.free(block);
}

void* realloc(void* block, std::size_t size) noexcept {
  using namespace shared_malloc;
  if (provided_size_of(block) == 0) return reallocate_private(block, size);
  const Provider* const provider = likely_provider_of(block);
  if (size != 0) return provider->reallocate(block, size);
  provider->release(block);
  return nullptr;
}

void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  void* const block = shared_malloc::try_provider(size, alignment);
  return block != nullptr ? block : shared_malloc::next_allocator.aligned_alloc(alignment, size);
}

void* memalign(std::size_t alignment, std::size_t size) noexcept {
  void* const block = shared_malloc::try_provider(size, alignment);
  return block != nullptr ? block : shared_malloc::next_allocator.memalign(alignment, size);
}

int posix_memalign(void** result, std::size_t alignment, std::size_t size) noexcept {
  using namespace shared_malloc;
  void* const block = alignment >= sizeof(void*) ? try_provider(size, alignment) : nullptr;
  if (block == nullptr) return next_allocator.posix_memalign(result, alignment, size);
  *result = block;
  return 0;
}

void* valloc(std::size_t size) noexcept {
  void* const block = shared_malloc::try_provider(size, static_cast<std::size_t>(getpagesize()));
  return block != nullptr ? block : shared_malloc::next_allocator.valloc(size);
}

std::size_t malloc_usable_size(void* block) noexcept {
  const std::size_t size = shared_malloc::provided_size_of(block);
  return size != 0 ? size : shared_malloc::next_allocator.malloc_usable_size(block);
}

/// AddressSanitizer refuses to run behind a preloaded library, which might keep calls from it. We
/// pass it every one.
// NOLINTNEXTLINE(readability-identifier-naming): the sanitizer chose the name
const char* __asan_default_options() { return "verify_asan_link_order=0"; }

}  // extern "C"
#pragma GCC visibility pop
