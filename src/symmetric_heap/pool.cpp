#include "symmetric_heap/pool.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "symmetric_heap/numa.hpp"

namespace isomer {
namespace {

constexpr std::size_t dump_step = 2 * mebibyte;

/// The aligned units that `range` touches, but for those that reach beyond `free`. It may be less
/// than empty.
OffsetRange units_around(OffsetRange range, OffsetRange free, std::size_t unit) noexcept {
  return {std::max(round_down(range.start, unit), round_up(free.start, unit)),
          std::min(round_up(range.end, unit), round_down(free.end, unit))};
}

}  // namespace

Pool::Pool(Segment segment, const Shape& shape)
    : segment_(std::move(segment)),
      mapping_(segment_.map(shape.alignment)),
      huge_pages_({base(), mapping_.size()}, size_of_huge_pages_on_request()),
      ranges_(shape.range.start, shape.range.end, shape.unit),
      shape_(shape) {
  numa::prefer_own_node({base(), mapping_.size()});
}

void Pool::reshape(const Shape& shape) {
  ranges_ = RangeAllocator(shape.range.start, shape.range.end, shape.unit);
  shape_ = shape;
}

std::byte* Pool::allocate(std::size_t size, std::size_t alignment) {
  return allocate(size, alignment, false);
}

std::byte* Pool::allocate_zeroed(std::size_t size, std::size_t alignment) {
  return allocate(size, alignment, true);
}

std::byte* Pool::allocate(std::size_t size, std::size_t alignment, bool zeroes) {
  if (!std::has_single_bit(alignment) || alignment > shape_.alignment) return nullptr;
  const auto offset = ranges_.allocate(size, alignment);
  if (!offset) return nullptr;
  note_used({*offset, *offset + ranges_.size_of(*offset).value_or(0)}, zeroes);
  return base() + *offset;
}

std::optional<std::size_t> Pool::size_of(const void* block) const noexcept {
  return ranges_.size_of(offset_of(block));
}

void Pool::release(void* block) {
  const std::size_t offset = offset_of(block);
  const std::size_t size = size_of(block).value_or(0);
  huge_pages_.withdraw(base() + offset);
  ranges_.release(offset);
  note_freed({offset, offset + size});
}

bool Pool::can_resize_in_place(const void* block, std::size_t size) const noexcept {
  return ranges_.can_resize(offset_of(block), size);
}

bool Pool::resize_in_place(void* block, std::size_t size) {
  const std::size_t offset = offset_of(block);
  const std::size_t old_end = offset + size_of(block).value_or(0);
  if (!ranges_.resize(offset, size)) return false;
  huge_pages_.withdraw(base() + offset);
  const std::size_t end = offset + size_of(block).value_or(0);
  if (end > old_end) note_used({old_end, end}, false);
  if (end < old_end) note_freed({end, old_end});
  return true;
}

void Pool::use_huge_pages(void* block) {
  huge_pages_.request(bytes_at(block, size_of(block).value_or(0)));
}

std::size_t Pool::offset_of(const void* address) const noexcept {
  return address_of(address) - address_of(base());
}

void Pool::note_used(OffsetRange range, bool zeroes) {
  in_use_ += range.size();
  auto next = spares_.upper_bound(range.start);
  if (next != spares_.begin() && std::prev(next)->second > range.start) --next;
  while (next != spares_.end() && next->first < range.end) {
    const OffsetRange spare{next->first, next->second};
    const OffsetRange taken{std::max(spare.start, range.start), std::min(spare.end, range.end)};
    next = spares_.erase(next);
    if (spare.start < taken.start) spares_.emplace_hint(next, spare.start, taken.start);
    if (taken.end < spare.end) spares_.emplace_hint(next, taken.end, spare.end);
    spare_bytes_ -= taken.size();
    if (zeroes) zero(taken);
  }
  if (range.end <= dumped_) return;
  dumped_ = std::min(round_up(range.end, dump_step), mapping_.size());
  madvise(base(), dumped_, MADV_DODUMP);
}

void Pool::note_freed(OffsetRange range) {
  in_use_ -= range.size();
  add_spare(range);
  if (spare_bytes_ > shape_.most_spare_bytes) discard_spares();
}

void Pool::add_spare(OffsetRange range) {
  spare_bytes_ += range.size();
  auto next = spares_.lower_bound(range.start);
  if (next != spares_.end() && next->first == range.end) {
    range.end = next->second;
    next = spares_.erase(next);
  }
  if (next != spares_.begin() && std::prev(next)->second == range.start) {
    std::prev(next)->second = range.end;
  } else {
    spares_.emplace_hint(next, range.start, range.end);
  }
}

void Pool::discard_spares() {
  for (const auto& [start, end] : std::exchange(spares_, {})) {
    const OffsetRange gap = ranges_.gap_around(start);
    if (!pinning_) {
      clear({start, end}, units_around({start, end}, gap, page_size()));
      continue;
    }
    const std::size_t granule = pinning_->granule;
    const OffsetRange whole = units_around({start, end}, gap, granule);
    if (whole.start < whole.end) {
      pinning_->unpin(whole);
      clear({std::max(start, whole.start), std::min(end, whole.end)}, whole);
    }
    // Its first and last granule may hold a block too.
    const std::size_t middle = std::min(round_up(start, granule), end);
    const std::size_t last = std::max(round_down(end, granule), middle);
    for (const OffsetRange edge : {OffsetRange{start, middle}, OffsetRange{last, end}}) {
      const bool is_done = edge.start >= whole.start && edge.end <= whole.end;
      if (edge.size() != 0 && !is_done) clear_within_granule(edge, gap);
    }
  }
  spare_bytes_ = 0;
}

/// Zeroes `spare`, and gives back `pages`, which are free and cover all but its ends.
void Pool::clear(OffsetRange spare, OffsetRange pages) {
  if (pages.start >= pages.end) return zero(spare);
  // Another library's registration cache, such as a foreign MPI's, notices only this call.
  madvise(base() + pages.start, pages.size(), MADV_DONTNEED);
  if (!segment_.discard(pages.start, pages.size())) return zero(spare);
  if (spare.start < pages.start) zero({spare.start, pages.start});
  if (pages.end < spare.end) zero({pages.end, spare.end});
}

void Pool::clear_within_granule(OffsetRange spare, OffsetRange free) {
  bool is_cleared = false;
  pinning_->unless_pinned(spare.start, [&] {
    clear(spare, units_around(spare, free, page_size()));
    is_cleared = true;
  });
  if (!is_cleared) zero(spare);
}

void Pool::zero(OffsetRange range) const noexcept {
  std::memset(base() + range.start, 0, range.size());
}

}  // namespace isomer
