// Layouts that show other memory as one message, without copying it.
#pragma once

#include <vector>

#include "layout/buffer.hpp"

namespace isomer::layout {

/// Parts of buffers, one after another. Their layouts outlive it.
class Joined final : public Layout {
 public:
  void append(const Buffer& whole, std::size_t position, std::size_t size);
  void append(const Buffer& whole) { append(whole, 0, whole.size); }

  /// It has this layout only if it must, and then holds while this object stays where it is.
  Buffer buffer() const noexcept;

  void pack(const std::byte* origin, std::size_t position, Bytes into) const noexcept override;
  void unpack(std::byte* origin, std::size_t position, ConstBytes from) const noexcept override;
  void list_runs(std::size_t position, std::size_t size, std::vector<Run>& runs) const override;

 private:
  struct Piece {
    Buffer whole;  // if it is contiguous, just the piece
    std::size_t position;
    std::size_t end;  // in the joined message
  };

  template <class Visit>
  void for_each_piece(std::size_t position, std::size_t size, Visit visit) const;

  std::vector<Piece> pieces_;
};

/// Blocks of bytes that are evenly spaced. The stride may be negative, and a message may end within
/// a block.
class Strided final : public Layout {
 public:
  Strided(std::size_t block, std::ptrdiff_t stride) noexcept : block_(block), stride_(stride) {}

  void pack(const std::byte* origin, std::size_t position, Bytes into) const noexcept override;
  void unpack(std::byte* origin, std::size_t position, ConstBytes from) const noexcept override;
  void list_runs(std::size_t position, std::size_t size, std::vector<Run>& runs) const override;

 private:
  template <class Visit>
  void for_each_run(std::size_t position, std::size_t size, Visit visit) const;

  std::size_t block_;
  std::ptrdiff_t stride_;
};

}  // namespace isomer::layout
