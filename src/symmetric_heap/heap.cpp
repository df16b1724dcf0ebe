#include "symmetric_heap/heap.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "base/error.hpp"
#include "base/progress.hpp"
#include "base/settings.hpp"
#include "job/job.hpp"
#include "symmetric_heap/address.hpp"
#include "symmetric_heap/block_bounds.hpp"
#include "symmetric_heap/executable.hpp"
#include "symmetric_heap/pool.hpp"
#include "symmetric_heap/static_data.hpp"

namespace isomer::heap {
namespace {

using symmetric::Access;

/// Under a limit on address space, the node's heaps take a quarter of it.
constexpr std::size_t heap_address_share = 4;

constexpr std::size_t largest_alignment = gibibyte;

struct Heap {
  Pool pool;
  std::size_t capacity;
  std::vector<Mapping> of_peers;
};

Heap* open_heap = nullptr;  // never destroyed by `exit`, during which peers are still served

std::size_t wanted_size() {
  const auto size = settings().symmetric_size;
  if (!size) return roomy_segment_size(heap_address_share);
  if (*size > SIZE_MAX / 2) fail("SHMEM_SYMMETRIC_SIZE is {}, more than any machine has", *size);
  return std::max(round_up(*size, page_size()), page_size());
}

/// A rank publishes the card of the segment under each writable region, the heap's first.
SegmentCard card_in(const std::vector<std::byte>& cards, std::size_t region) {
  const std::size_t offset = region * sizeof(SegmentCard);
  if (!fits(offset, sizeof(SegmentCard), cards.size())) return {};
  return load_unaligned<SegmentCard>(cards.data() + offset);
}

/// Every rank uses as much as the smallest heap has, so that all get the same answers.
std::size_t smallest_heap() {
  std::size_t smallest = SIZE_MAX;
  for (int rank = 0; rank < job::size(); ++rank) {
    smallest = std::min<std::size_t>(smallest, card_in(job::lookup("heap", rank), 0).size);
  }
  return smallest;
}

void map_regions_of(int rank) {
  const std::vector<std::byte> cards = job::lookup("heap", rank);
  for (std::size_t region = 0; region < symmetric::max_regions; ++region) {
    const SegmentCard card = card_in(cards, region);
    if (card.size == 0) continue;
    const std::size_t size = region == 0 ? open_heap->capacity : card.size;
    const Mapping& mapping = open_heap->of_peers.emplace_back(map_segment(card, rank, size));
    symmetric::add_view(rank, region, {mapping.start(), size});
  }
}

std::size_t size_of_live(const void* block) {
  const auto size = open_heap->pool.size_of(block);
  if (size) return *size;
  if (!fits(address_of(block) - address_of(open_heap->pool.base()), 0, capacity())) {
    fail("address {} is not in the symmetric heap", block);
  }
  fail("address {} is not the start of a live block: it was never allocated, or is already freed",
       block);
}

void* noted(void* block, std::size_t size) {
  note_block(block, size);
  return block;
}

}  // namespace

void open() {
  Segment segment("isomer-heap", wanted_size());
  std::vector<symmetric::Region> regions(1);
  std::vector<SegmentCard> cards{segment.card()};
  for (const ExecutablePart& part : executable_parts()) {
    if (regions.size() == symmetric::max_regions) break;
    Access access = Access::read;
    if (part.writable) {
      cards.push_back(static_data::card_of(part.bytes.data()));
      access = cards.back().size != 0 ? Access::shared : Access::write;
    }
    regions.push_back({part.bytes, access});
  }
  job::exchange("heap", std::as_bytes(std::span(cards)));

  const std::size_t size = smallest_heap();
  const std::size_t alignment = std::min(std::bit_floor(size), largest_alignment);
  open_heap = new Heap{Pool(std::move(segment), 0, size, cache_line, alignment), size, {}};
  regions[0] = {{open_heap->pool.base(), size}, Access::shared};
  if (settings().check) {
    keep_bounds(open_heap->pool.base());
    symmetric::shut_fast_path();
  }

  const ProgressGuard guard;  // the helper translates addresses too
  symmetric::expose(regions);
  for (const int rank : job::local_ranks()) {
    if (rank != job::rank()) map_regions_of(rank);
  }
}

void close() noexcept {
  const ProgressGuard guard;
  symmetric::withdraw();
  forget_bounds();
  delete std::exchange(open_heap, nullptr);
}

std::size_t capacity() noexcept { return open_heap->capacity; }

void* allocate(std::size_t size, std::size_t alignment) {
  return noted(open_heap->pool.allocate(size, alignment), size);
}

void* allocate_zeroed(std::size_t size) {
  return noted(open_heap->pool.allocate_zeroed(size, 1), size);
}

void release(void* block) {
  size_of_live(block);
  note_freed(block);
  open_heap->pool.release(block);
}

void* reallocate(void* block, std::size_t size) {
  const std::size_t old_size = size_of_live(block);
  if (open_heap->pool.resize_in_place(block, size)) return noted(block, size);
  void* const moved = allocate(size);
  if (moved == nullptr) return nullptr;
  std::memcpy(moved, block, old_size);
  release(block);
  return moved;
}

}  // namespace isomer::heap
