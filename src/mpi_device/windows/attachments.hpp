// The ranges of memory that make up a dynamic window: a rank's own, or what it knows of another's.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>

#include "symmetric_heap/address.hpp"

namespace isomer::device {

struct Attachment {
  std::uint64_t address;
  std::uint64_t size;
  std::optional<symmetric::Place> shared;

  bool holds(std::uint64_t start, std::size_t length) const noexcept {
    return fits(start - address, length, size);
  }
};

/// Whether all of a range is attached, perhaps in pieces that adjoin. `holder_of(address)` gives
/// the attachment that holds one byte, as a pointer or an optional.
template <class Find>
bool is_attached(std::uint64_t start, std::size_t size, Find holder_of) {
  while (const auto piece = holder_of(start)) {
    const std::uint64_t room = piece->address + piece->size - start;
    if (size <= room) return true;
    start += room;
    size -= room;
  }
  return false;
}

class Attachments {
 public:
  /// The one that holds all of a range, or null.
  const Attachment* find(std::uint64_t address, std::size_t size) const noexcept;

  /// One that has a byte in common with `attachment`; or null.
  const Attachment* find_overlap(const Attachment& attachment) const noexcept;

  /// Takes the place of any that it overlaps.
  void add(const Attachment& attachment);

  bool remove(std::uint64_t address) noexcept;
  void clear() noexcept { *this = {}; }

 private:
  const Attachment* last_starting_by(std::uint64_t address) const noexcept;

  std::map<std::uint64_t, Attachment> by_address_;
  std::multiset<std::uint64_t> empty_ones_;  // they overlap nothing
};

}  // namespace isomer::device
