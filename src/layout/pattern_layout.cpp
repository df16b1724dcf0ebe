#include "layout/pattern_layout.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>

namespace isomer::layout {
namespace {

/// An address or an offset. It is unsigned because an origin may be null and a stride negative.
using ByteAddress = std::uintptr_t;

ByteAddress stepped(ByteAddress place, std::size_t steps, std::ptrdiff_t stride) noexcept {
  return place + steps * static_cast<ByteAddress>(stride);
}

template <class Visitor>
void visit_range(const Pattern& pattern, ByteAddress origin, std::size_t position, std::size_t size,
                 Visitor& visitor);

/// Visits some of the bytes of the one block at `place`.
template <class Visitor>
void visit_part_of_block(const Pattern& pattern, ByteAddress place, std::size_t position,
                         std::size_t size, Visitor& visitor) {
  if (!pattern.inner) return visitor.take_bytes(place + position, size);
  const auto& [parts, ends] = *pattern.inner;
  auto index = static_cast<std::size_t>(std::ranges::upper_bound(ends, position) - ends.begin());
  if (index > 0) position -= ends[index - 1];
  for (; size > 0; ++index, position = 0) {
    const Pattern& part = parts[index];
    const std::size_t length = std::min(size, part.size() - position);
    if (part.is_one_block()) {
      visitor.take_bytes(stepped(place, 1, part.offset) + position, length);
    } else {
      visit_range(part, place, position, length, visitor);
    }
    size -= length;
  }
}

/// Splits a range into the end of a block, whole blocks, and the start of a block.
template <class Visitor>
void visit_range(const Pattern& pattern, ByteAddress origin, std::size_t position, std::size_t size,
                 Visitor& visitor) {
  ByteAddress place = stepped(origin, 1, pattern.offset);
  if (size == pattern.size()) return visitor.take_blocks(pattern, place, pattern.count);
  if (position > 0) {
    place = stepped(place, position / pattern.block, pattern.stride);
    if (const std::size_t within = position % pattern.block; within > 0) {
      const std::size_t length = std::min(size, pattern.block - within);
      visit_part_of_block(pattern, place, within, length, visitor);
      place = stepped(place, 1, pattern.stride);
      size -= length;
    }
  }
  const std::size_t whole = size / pattern.block;
  if (whole > 0) visitor.take_blocks(pattern, place, whole);
  if (const std::size_t rest = size % pattern.block; rest > 0) {
    visit_part_of_block(pattern, stepped(place, whole, pattern.stride), 0, rest, visitor);
  }
}

class RunLister {
 public:
  explicit RunLister(std::vector<Run>& runs) : runs_(runs) {}

  void take_bytes(ByteAddress place, std::size_t size) {
    runs_.push_back({static_cast<std::ptrdiff_t>(place), size, 1, 0});
  }

  void take_blocks(const Pattern& pattern, ByteAddress place, std::size_t count) {
    if (!pattern.inner) {
      return runs_.push_back(
          {static_cast<std::ptrdiff_t>(place), pattern.block, count, pattern.stride});
    }
    for (std::size_t index = 0; index < count; ++index) {
      visit_part_of_block(pattern, stepped(place, index, pattern.stride), 0, pattern.block, *this);
    }
  }

 private:
  std::vector<Run>& runs_;
};

enum class Direction { pack, unpack };

/// Copies an array of small structures field by field rather than element by element, so that each
/// call of a kernel moves many blocks.
template <Direction Way>
class Copier {
 public:
  explicit Copier(const std::byte* packed) noexcept : packed_(address_of(packed)) {}

  void take_bytes(ByteAddress place, std::size_t size) noexcept {
    copy_bytes(target(place, packed_), source(place, packed_), size);
    packed_ += size;
  }

  void take_blocks(const Pattern& pattern, ByteAddress place, std::size_t count) noexcept {
    copy_run(pattern, place, packed_, count);
    packed_ += count * pattern.block;
  }

 private:
  /// Each pass over a batch finds it in the first-level cache, even if every element has lines of
  /// its own.
  static constexpr std::size_t batch_bytes = 4 * kibibyte;
  static constexpr std::size_t longest_batch = 128;

  /// A run of this many blocks pays for a call of its own.
  static constexpr std::size_t long_run = 8;

  /// The same thing `count` times, at these distances in memory and in the packed bytes.
  struct Copies {
    std::size_t count;
    std::ptrdiff_t stride;
    std::ptrdiff_t packed_stride;
  };

  static void* target(ByteAddress place, ByteAddress packed) noexcept {
    return reinterpret_cast<void*>(Way == Direction::pack ? packed : place);
  }
  static const void* source(ByteAddress place, ByteAddress packed) noexcept {
    return target(packed, place);
  }

  static void copy_run(const Pattern& pattern, ByteAddress place, ByteAddress packed,
                       std::size_t count) noexcept {
    const auto block = static_cast<std::ptrdiff_t>(pattern.block);
    const std::size_t batch =
        pattern.inner ? std::clamp<std::size_t>(batch_bytes / pattern.block, 1, longest_batch)
                      : count;
    for (std::size_t done = 0; done < count; done += batch) {
      copy_block(pattern, stepped(place, done, pattern.stride), stepped(packed, done, block),
                 {std::min(batch, count - done), pattern.stride, block});
    }
  }

  [[gnu::always_inline]] static void copy_block(const Pattern& pattern, ByteAddress place,
                                                ByteAddress packed, const Copies& copies) noexcept {
    if (pattern.inner) return copy_sequence(*pattern.inner, place, packed, copies);
    void* const to = target(place, packed);
    const void* const from = source(place, packed);
    if (copies.count == 1) return copy_bytes(to, from, pattern.block);
    Strides strides{pattern.block, copies.count, copies.packed_stride, copies.stride};
    if (Way == Direction::unpack) std::swap(strides.to, strides.from);
    copy_strided(to, from, strides);
  }

  static void copy_sequence(const Sequence& sequence, ByteAddress origin, ByteAddress packed,
                            const Copies& copies) noexcept {
    for (const Pattern& part : sequence.parts) {
      const ByteAddress place = stepped(origin, 1, part.offset);
      if (part.count < long_run) {
        for (std::size_t index = 0; index < part.count; ++index) {
          copy_block(part, stepped(place, index, part.stride), packed + index * part.block, copies);
        }
      } else {
        for (std::size_t index = 0; index < copies.count; ++index) {
          copy_run(part, stepped(place, index, copies.stride),
                   stepped(packed, index, copies.packed_stride), part.count);
        }
      }
      packed += part.size();
    }
  }

  ByteAddress packed_;
};

}  // namespace

PatternLayout::PatternLayout(const Pattern& element, std::ptrdiff_t extent)
    : elements_(
          repeated(element, std::numeric_limits<std::ptrdiff_t>::max() / element.size(), extent)) {}

void PatternLayout::pack(const std::byte* origin, std::size_t position, Bytes into) const noexcept {
  Copier<Direction::pack> copier(into.data());
  if (!into.empty()) visit_range(elements_, address_of(origin), position, into.size(), copier);
}

void PatternLayout::unpack(std::byte* origin, std::size_t position,
                           ConstBytes from) const noexcept {
  Copier<Direction::unpack> copier(from.data());
  if (!from.empty()) visit_range(elements_, address_of(origin), position, from.size(), copier);
}

void PatternLayout::list_runs(std::size_t position, std::size_t size,
                              std::vector<Run>& runs) const {
  RunLister lister(runs);
  if (size > 0) visit_range(elements_, 0, position, size, lister);
}

}  // namespace isomer::layout
