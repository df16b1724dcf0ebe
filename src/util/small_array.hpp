// A temporary array that allocates only when it is large.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>

#include "util/bytes.hpp"

namespace isomer {

/// Its elements start with no value, and are aligned for any scalar.
template <class T, std::size_t InlineCount>
class SmallArray {
  static_assert(std::is_trivially_copyable_v<T> && std::is_trivially_destructible_v<T>);

 public:
  explicit SmallArray(std::size_t size)
      : large_(size > InlineCount ? std::make_unique_for_overwrite<T[]>(size) : nullptr),
        elements_(large_ ? large_.get() : reinterpret_cast<T*>(small_), size) {}
  SmallArray(const SmallArray&) = delete;
  SmallArray& operator=(const SmallArray&) = delete;
  ~SmallArray() = default;

  std::span<T> span() const noexcept { return elements_; }
  T* data() const noexcept { return elements_.data(); }
  T& operator[](std::size_t index) const noexcept { return elements_[index]; }

 private:
  // NOLINTNEXTLINE(bugprone-sizeof-expression): an element may be a handle
  alignas(std::max_align_t) std::byte small_[InlineCount * sizeof(T)];
  std::unique_ptr<T[]> large_;
  std::span<T> elements_;
};

/// Uninitialised, aligned for any scalar, and on the stack when it is small.
class Scratch : public SmallArray<std::byte, 256> {
 public:
  using SmallArray::SmallArray;

  Bytes bytes() const noexcept { return span(); }
};

}  // namespace isomer
