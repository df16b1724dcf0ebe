#include "symmetric_heap/heap.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "job/job.hpp"
#include "job/processes.hpp"
#include "progress/engine.hpp"
#include "settings/settings.hpp"
#include "symmetric_heap/address.hpp"
#include "symmetric_heap/block_bounds.hpp"
#include "symmetric_heap/budget.hpp"
#include "symmetric_heap/executable.hpp"
#include "symmetric_heap/segment_ring.hpp"
#include "symmetric_heap/static_data.hpp"
#include "util/error.hpp"

namespace isomer::heap {
namespace {

using symmetric::Access;

/// Under a limit on address space, the node's heaps take a quarter of it.
constexpr std::size_t heap_address_share = 4;

constexpr std::size_t largest_alignment = gibibyte;

struct Heap {
  Pool pool;
  Limits limits;
  std::vector<Mapping> of_peers;
};

Heap* open_heap = nullptr;  // never destroyed by `exit`, during which peers are still served

std::size_t wanted_size() {
  const auto size = settings().symmetric_size;
  if (!size) return roomy_segment_size(heap_address_share);
  if (*size > SIZE_MAX / 2) fail("SHMEM_SYMMETRIC_SIZE is {}, more than any machine has", *size);
  return std::max(round_up(*size, page_size()), page_size());
}

struct HeapFacts {
  Limits limits;
  std::uint64_t executable;
  Invitation invitation;
};

Pool::Shape shape_for(Limits limits) noexcept {
  const std::size_t alignment = std::min(std::bit_floor(limits.capacity), largest_alignment);
  return {{0, limits.capacity}, cache_line, alignment, limits.most_spare_bytes};
}

std::vector<symmetric::Region> own_regions() {
  const Pool& pool = open_heap->pool;
  std::vector<symmetric::Region> regions{
      {{pool.base(), open_heap->limits.capacity}, Access::shared, &pool.segment()}};
  for (const ExecutablePart& part : executable_parts()) {
    if (regions.size() == symmetric::max_regions) break;
    const Segment* const segment = static_data::segment_under(part.bytes.data());
    const Access unshared = part.writable ? Access::write : Access::read;
    regions.push_back({part.bytes, segment != nullptr ? Access::shared : unshared, segment});
  }
  return regions;
}

void map_region(int owner, std::size_t region, const Segment& segment) {
  const std::size_t size = region == 0 ? open_heap->limits.capacity : segment.size();
  const Mapping& mapping = open_heap->of_peers.emplace_back(segment.map_part(0, size));
  const ProgressGuard guard;  // the progress thread translates addresses too
  symmetric::add_view(owner, region, {mapping.start(), size});
}

std::size_t size_of_live(const void* block) {
  const auto size = open_heap->pool.size_of(block);
  if (size) return *size;
  if (!fits(address_of(block) - address_of(open_heap->pool.base()), 0, capacity())) {
    fail("address {} is not in the symmetric heap", symmetric::name_of(block));
  }
  fail("address {} is not the start of a live block: it was never allocated, or is already freed",
       symmetric::name_of(block));
}

/// A size that the user has set is theirs to answer for: such a heap may be sparse.
std::size_t bytes_that_count() noexcept {
  return settings().symmetric_size ? 0 : open_heap->pool.bytes_in_use();
}

void* noted(void* block, std::size_t size) {
  note_block(block, size);
  // The budget does not count a heap of a set size, and huge pages could fill a sparse one.
  Pool& pool = open_heap->pool;
  const bool may_be_filled =
      !settings().symmetric_size || pool.bytes_in_use() <= budget::most_uncounted_bytes();
  if (block != nullptr && may_be_filled) pool.use_huge_pages(block);
  budget::note_heap(bytes_that_count());
  return block;
}

}  // namespace

void open() {
  Segment segment("isomer-heap", wanted_size());
  SegmentRing ring;
  Limits least{segment.size(), budget::most_spare_bytes()};
  const auto facts = job::exchange_on_node(
      "heap", bytes_of(HeapFacts{least, executable_identity(), ring.invitation()}));
  const auto facts_of = [&](int rank) {
    return load_unaligned<HeapFacts>(
        facts[processes::local_index(processes::of_rank(rank))].data());
  };
  for (const int rank : job::local_ranks()) {
    least.capacity = std::min(least.capacity, facts_of(rank).limits.capacity);
    least.most_spare_bytes =
        std::min(least.most_spare_bytes, facts_of(rank).limits.most_spare_bytes);
  }
  open_heap = new Heap{Pool(std::move(segment), shape_for(least)), least, {}};
  if (settings().check) {
    keep_bounds(open_heap->pool.base());
    symmetric::shut_fast_path();
  }

  const std::vector<symmetric::Region> regions = own_regions();
  {
    const ProgressGuard guard;  // the progress thread translates addresses too
    symmetric::expose(regions);
    for (const int rank : job::local_ranks())
      symmetric::note_executable(rank, facts_of(rank).executable);
  }
  std::vector<const Segment*> segments(regions.size());
  std::ranges::transform(regions, segments.begin(), &symmetric::Region::segment);
  ring.pass_round(facts_of(SegmentRing::previous_rank()).invitation, segments, map_region);
}

void publish() { job::exchange(symmetric::executable_key, bytes_of(executable_identity())); }

Limits limits() noexcept { return open_heap->limits; }

void narrow(Limits least) {
  if (least == open_heap->limits) return;
  const ProgressGuard guard;  // the progress thread may ask for the capacity
  open_heap->pool.reshape(shape_for(open_heap->limits = least));
}

void close() noexcept {
  const ProgressGuard guard;
  symmetric::withdraw();
  forget_bounds();
  budget::note_heap(0);
  delete std::exchange(open_heap, nullptr);
}

std::size_t capacity() noexcept { return open_heap->limits.capacity; }

std::optional<std::string> objection_to(std::size_t size, const void* block) {
  if (settings().symmetric_size) return std::nullopt;
  if (block != nullptr) {
    const std::size_t held = size_of_live(block);
    if (open_heap->pool.can_resize_in_place(block, size)) size -= std::min(size, held);
  }
  return size == 0 ? std::nullopt : budget::objection_to_heaps(size);
}

void allow_pinning(Pool::Pinning pinning) { open_heap->pool.allow_pinning(std::move(pinning)); }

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
  budget::note_heap(bytes_that_count());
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
