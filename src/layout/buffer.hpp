// A message's bytes as they lie in a program's memory, in one piece or not.
#pragma once

#include <cstddef>
#include <vector>

#include "platform/copy.hpp"
#include "util/bytes.hpp"

namespace isomer::layout {

/// `count` blocks of `block` bytes. The first is at `offset`, and each is `stride` after the last.
struct Run {
  std::ptrdiff_t offset;
  std::size_t block;
  std::size_t count;
  std::ptrdiff_t stride;
};

/// Where the bytes of consecutive elements lie, relative to an origin. Positions count the bytes
/// of the packed message, so a transfer can go piece by piece. Any thread may call these.
class Layout {
 public:
  virtual void pack(const std::byte* origin, std::size_t position, Bytes into) const noexcept = 0;
  virtual void unpack(std::byte* origin, std::size_t position, ConstBytes from) const noexcept = 0;

  /// Appends where `size` bytes lie, in packed order. A part of a block is a run of its own.
  virtual void list_runs(std::size_t position, std::size_t size, std::vector<Run>& runs) const = 0;

 protected:
  ~Layout() = default;
};

/// Whoever starts a transfer keeps the layout alive until it ends. A source is only ever read.
struct Buffer {
  std::byte* origin = nullptr;
  std::size_t size = 0;            // packed
  const Layout* layout = nullptr;  // null if the bytes simply follow `origin`

  [[gnu::always_inline]] static Buffer of(ConstBytes bytes) noexcept {
    return {const_cast<std::byte*>(bytes.data()), bytes.size()};
  }

  /// A copy made field by field. Copying it whole sends a fast path's buffer through memory, where
  /// the wide load stalls behind the narrow stores.
  [[gnu::always_inline]] Buffer in_registers() const noexcept { return {origin, size, layout}; }

  bool is_contiguous() const noexcept { return layout == nullptr; }

  [[gnu::always_inline]] void pack(std::size_t position, Bytes into) const noexcept {
    if (is_contiguous()) [[likely]] {
      return copy_bytes(into.data(), origin + position, into.size());
    }
    layout->pack(origin, position, into);
  }

  [[gnu::always_inline]] void unpack(std::size_t position, ConstBytes from) const noexcept {
    if (is_contiguous()) [[likely]] {
      return copy_bytes(origin + position, from);
    }
    layout->unpack(origin, position, from);
  }
};

[[gnu::always_inline]] inline Buffer buffer_at(const void* address, std::size_t size) noexcept {
  return Buffer::of(bytes_at(address, size));
}

/// Copies `size` packed bytes, from a position in one buffer to a position in the other.
void copy(const Buffer& to, std::size_t to_position, const Buffer& from, std::size_t from_position,
          std::size_t size) noexcept;

/// Copies as much of `from` as `to` holds.
void copy(const Buffer& to, const Buffer& from) noexcept;

}  // namespace isomer::layout
