// A range of a buffer's packed bytes, as a buffer of its own.
#pragma once

#include "layout/buffer.hpp"

namespace isomer::device::partitioned {

class Slice final : layout::Layout {
 public:
  Slice(const layout::Buffer& whole, std::size_t start, std::size_t size) noexcept
      : whole_(whole), start_(start), size_(size) {}

  /// It lasts as long as the slice.
  layout::Buffer buffer() const noexcept {
    if (whole_.is_contiguous()) return {whole_.origin + start_, size_};
    return {whole_.origin, size_, this};
  }

 private:
  void pack(const std::byte* origin, std::size_t position, Bytes into) const noexcept override {
    whole_.layout->pack(origin, start_ + position, into);
  }

  void unpack(std::byte* origin, std::size_t position, ConstBytes from) const noexcept override {
    whole_.layout->unpack(origin, start_ + position, from);
  }

  void list_runs(std::size_t position, std::size_t size,
                 std::vector<layout::Run>& runs) const override {
    whole_.layout->list_runs(start_ + position, size, runs);
  }

  layout::Buffer whole_;
  std::size_t start_;
  std::size_t size_;
};

}  // namespace isomer::device::partitioned
