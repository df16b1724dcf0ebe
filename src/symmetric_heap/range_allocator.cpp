#include "symmetric_heap/range_allocator.hpp"

#include <algorithm>

#include "util/bytes.hpp"

namespace isomer {

RangeAllocator::RangeAllocator(std::size_t start, std::size_t end, std::size_t unit)
    : end_(end), unit_(unit) {
  add_gap(start, end - start);
}

std::optional<std::size_t> RangeAllocator::allocate(std::size_t size, std::size_t alignment) {
  const auto needed = in_units(size);
  if (!needed) return std::nullopt;
  // Aligned blocks leave many short gaps, so only a few are tried before the shortest that is sure
  // to fit. The rest are searched only when there is none.
  constexpr int close_fits_tried = 8;
  const auto sure = gaps_by_size_.lower_bound({*needed + std::max(alignment, unit_) - unit_, 0});
  int tried = 0;
  for (auto gap = gaps_by_size_.lower_bound({*needed, 0}); gap != gaps_by_size_.end(); ++gap) {
    if (++tried > close_fits_tried && sure != gaps_by_size_.end()) gap = sure;
    if (const auto offset = take(gap->second, *needed, alignment)) return offset;
  }
  return std::nullopt;
}

std::optional<std::size_t> RangeAllocator::take(std::size_t gap_offset, std::size_t size,
                                                std::size_t alignment) {
  const auto gap = gaps_.find(gap_offset);
  const std::size_t gap_size = gap->second;
  const std::size_t lead = round_up(gap_offset, alignment) - gap_offset;
  if (!fits(lead, size, gap_size)) return std::nullopt;
  const std::size_t offset = gap_offset + lead;
  remove_gap(gap);
  add_gap(gap_offset, lead);
  add_gap(offset + size, gap_size - lead - size);
  blocks_.emplace(offset, size);
  return offset;
}

OffsetRange RangeAllocator::gap_around(std::size_t offset) const noexcept {
  const auto [start, size] = *std::prev(gaps_.upper_bound(offset));
  return {start, start + size};
}

std::optional<std::size_t> RangeAllocator::size_of(std::size_t offset) const noexcept {
  const auto block = blocks_.find(offset);
  if (block == blocks_.end()) return std::nullopt;
  return block->second;
}

void RangeAllocator::release(std::size_t offset) {
  add_gap(offset, blocks_.at(offset));
  blocks_.erase(offset);
}

bool RangeAllocator::can_resize(std::size_t offset, std::size_t size) const noexcept {
  const std::size_t held = blocks_.find(offset)->second;
  const auto next = gaps_.find(offset + held);
  return in_units(size).value_or(SIZE_MAX) <= held + (next == gaps_.end() ? 0 : next->second);
}

bool RangeAllocator::resize(std::size_t offset, std::size_t size) {
  if (!can_resize(offset, size)) return false;
  release(offset);
  const OffsetRange gap = gap_around(offset);
  const std::size_t held = in_units(size).value_or(0);
  remove_gap(gaps_.find(gap.start));
  add_gap(gap.start, offset - gap.start);
  add_gap(offset + held, gap.end - offset - held);
  blocks_.emplace(offset, held);
  return true;
}

std::optional<std::size_t> RangeAllocator::in_units(std::size_t size) const noexcept {
  if (size > end_) return std::nullopt;
  return std::max(round_up(size, unit_), unit_);
}

void RangeAllocator::add_gap(std::size_t offset, std::size_t size) {
  if (size == 0) return;
  if (const auto next = gaps_.find(offset + size); next != gaps_.end()) {
    size += next->second;
    remove_gap(next);
  }
  if (auto before = gaps_.lower_bound(offset); before != gaps_.begin()) {
    --before;
    if (before->first + before->second == offset) {
      offset = before->first;
      size += before->second;
      remove_gap(before);
    }
  }
  gaps_.emplace(offset, size);
  gaps_by_size_.emplace(size, offset);
}

void RangeAllocator::remove_gap(Gaps::iterator gap) {
  gaps_by_size_.erase({gap->second, gap->first});
  gaps_.erase(gap);
}

}  // namespace isomer
