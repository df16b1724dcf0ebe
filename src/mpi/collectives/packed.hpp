// Buffers as plain bytes: themselves where they are contiguous, and a temporary where not.
#pragma once

#include <span>

#include "layout/buffer.hpp"
#include "util/small_array.hpp"

namespace isomer::mpi {

class Packed {
 public:
  explicit Packed(const layout::Buffer& buffer)
      : buffer_(buffer), copy_(buffer.is_contiguous() ? 0 : buffer.size) {}

  Bytes bytes() const noexcept {
    return buffer_.is_contiguous() ? Bytes(buffer_.origin, buffer_.size) : copy_.bytes();
  }

  /// Brings the buffer's contents, or some of them, into `bytes()` and returns them.
  Bytes load(std::size_t position, std::size_t size) const noexcept {
    const Bytes part = bytes().subspan(position, size);
    if (!buffer_.is_contiguous()) buffer_.pack(position, part);
    return part;
  }
  Bytes load() const noexcept { return load(0, buffer_.size); }

  /// Brings `bytes()` back into the buffer.
  void store() const noexcept {
    if (!buffer_.is_contiguous()) buffer_.unpack(0, copy_.bytes());
  }

 private:
  layout::Buffer buffer_;
  Scratch copy_;
};

/// A list with an entry for each member.
template <class T>
using PerMember = SmallArray<T, 32>;

/// The parts that a rank sends.
class OutgoingParts {
 public:
  /// With `overwritten`, even contiguous parts are copied.
  OutgoingParts(std::span<const layout::Buffer> parts, bool overwritten);

  std::span<const ConstBytes> bytes() const noexcept { return bytes_.span(); }

 private:
  PerMember<ConstBytes> bytes_;
  Scratch copies_;
};

/// The parts that a rank receives. `parts` outlives this object.
class IncomingParts {
 public:
  explicit IncomingParts(std::span<const layout::Buffer> parts);

  std::span<const Bytes> bytes() const noexcept { return bytes_.span(); }

  /// As in `Packed`.
  Bytes load(int member) const noexcept;
  void store() const noexcept;

 private:
  std::span<const layout::Buffer> parts_;
  PerMember<Bytes> bytes_;
  Scratch copies_;
};

}  // namespace isomer::mpi
