#include "layout/pattern_order.hpp"

#include <algorithm>

namespace isomer::layout {
namespace {

std::size_t start_of_part(const Sequence& sequence, std::ptrdiff_t index) noexcept {
  return index == 0 ? 0 : sequence.ends[static_cast<std::size_t>(index) - 1];
}

/// Where the last of the innermost blocks starts.
std::ptrdiff_t last_start(const Pattern& pattern) noexcept {
  return pattern.offset + static_cast<std::ptrdiff_t>(pattern.count - 1) * pattern.stride +
         (pattern.inner ? last_start(pattern.inner->parts.back()) : 0);
}

}  // namespace

std::ptrdiff_t offset_of(const Pattern& pattern, std::size_t position) noexcept {
  const std::size_t within = position % pattern.block;
  const std::ptrdiff_t block =
      pattern.offset + static_cast<std::ptrdiff_t>(position / pattern.block) * pattern.stride;
  if (!pattern.inner) return block + static_cast<std::ptrdiff_t>(within);
  const Sequence& inner = *pattern.inner;
  const std::ptrdiff_t index = std::ranges::upper_bound(inner.ends, within) - inner.ends.begin();
  return block + offset_of(inner.parts.begin()[index], within - start_of_part(inner, index));
}

bool is_ascending(const Pattern& pattern) noexcept {
  auto last = static_cast<std::ptrdiff_t>(pattern.block) - 1;  // of one block's bytes
  if (pattern.inner) {
    last = -1;
    for (const Pattern& part : pattern.inner->parts) {
      if (part.offset <= last || !is_ascending(part)) return false;
      last = offset_of(part, part.size() - 1);
    }
  }
  return pattern.count == 1 || pattern.stride > last;
}

bool never_goes_back(const Pattern& pattern) noexcept {
  std::ptrdiff_t last = 0;
  if (pattern.inner) {
    for (const Pattern& part : pattern.inner->parts) {
      if (part.offset < last || !never_goes_back(part)) return false;
      last = last_start(part);
    }
  }
  return pattern.count == 1 || pattern.stride >= last;
}

std::size_t bytes_before(const Pattern& pattern, std::ptrdiff_t offset) noexcept {
  if (offset <= pattern.offset) return 0;
  offset -= pattern.offset;
  const std::size_t blocks =
      pattern.stride > 0
          ? std::min(static_cast<std::size_t>(offset / pattern.stride), pattern.count - 1)
          : 0;
  offset -= static_cast<std::ptrdiff_t>(blocks) * pattern.stride;
  const std::size_t whole = blocks * pattern.block;
  if (!pattern.inner) return whole + std::min(static_cast<std::size_t>(offset), pattern.block);
  const auto& parts = pattern.inner->parts;
  const auto after = std::partition_point(
      parts.begin() + 1, parts.end(), [&](const Pattern& part) { return part.offset < offset; });
  return whole + start_of_part(*pattern.inner, after - parts.begin() - 1) +
         bytes_before(after[-1], offset);
}

}  // namespace isomer::layout
