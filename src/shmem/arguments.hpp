// Checks that many calls make of their arguments.
#pragma once

#include <cstddef>

#include "util/error.hpp"

namespace isomer::shmem {

template <class T>
T& required(T* pointer, const char* parameter) {
  if (pointer == nullptr) fail("{} is a null pointer", parameter);
  return *pointer;
}

/// The size of `count` elements.
[[gnu::always_inline]] inline std::size_t bytes_in(std::size_t count, std::size_t element) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, element, &bytes)) [[unlikely]] {
    fail("{} elements of {} bytes overflow size_t", count, element);
  }
  return bytes;
}

/// A stride of elements in bytes. `count` such steps must not overflow either.
inline std::ptrdiff_t stride_in_bytes(std::ptrdiff_t stride, std::size_t element,
                                      std::size_t count) {
  std::ptrdiff_t bytes = 0;
  std::ptrdiff_t extent = 0;
  if (__builtin_mul_overflow(stride, element, &bytes) ||
      __builtin_mul_overflow(bytes, count, &extent)) {
    fail("{} strides of {} elements overflow ptrdiff_t", count, stride);
  }
  return bytes;
}

}  // namespace isomer::shmem
