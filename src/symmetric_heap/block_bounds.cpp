#include "symmetric_heap/block_bounds.hpp"

#include <iterator>
#include <map>
#include <mutex>
#include <utility>

#include "util/bytes.hpp"
#include "util/error.hpp"

namespace isomer::heap {
namespace {

struct KnownBlock {
  std::size_t size;
  bool is_live;
};

struct Bounds {
  std::uintptr_t heap_start;
  std::mutex mutex{};
  std::map<std::size_t, KnownBlock> blocks{};  // by offset; none starts within a live one
};

Bounds* bounds = nullptr;

}  // namespace

void keep_bounds(const void* heap_start) { bounds = new Bounds{address_of(heap_start)}; }

void forget_bounds() noexcept { delete std::exchange(bounds, nullptr); }

void note_block(const void* block, std::size_t size) {
  if (bounds == nullptr || block == nullptr) return;
  const std::lock_guard guard(bounds->mutex);
  auto& blocks = bounds->blocks;
  const std::size_t offset = address_of(block) - bounds->heap_start;
  blocks.erase(blocks.lower_bound(offset), blocks.lower_bound(offset + size));
  blocks[offset] = {size, true};
}

void note_freed(const void* block) {
  if (bounds == nullptr) return;
  const std::lock_guard guard(bounds->mutex);
  bounds->blocks[address_of(block) - bounds->heap_start].is_live = false;
}

void check_bounds(std::size_t offset, std::size_t size, int rank) {
  if (bounds == nullptr || size == 0) return;
  const std::lock_guard guard(bounds->mutex);
  const auto after = bounds->blocks.upper_bound(offset);
  if (after != bounds->blocks.begin()) {
    const auto& [start, block] = *std::prev(after);
    const std::size_t within = offset - start;
    if (block.is_live && fits(within, size, block.size)) return;
    if (block.is_live || within < block.size) {
      fail("the access to bytes {} to {} of the block at heap+{:#x} on PE {} {} {} bytes", within,
           within + size - 1, start, rank,
           block.is_live ? "goes beyond its" : "comes after the freeing of its", block.size);
    }
  }
  fail("the access to {} bytes at heap+{:#x} on PE {} is in no block", size, offset, rank);
}

}  // namespace isomer::heap
