// Views of raw memory, and arithmetic on sizes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

namespace isomer {

using Bytes = std::span<std::byte>;
using ConstBytes = std::span<const std::byte>;

constexpr std::size_t kibibyte = 1024;
constexpr std::size_t mebibyte = 1024 * kibibyte;
constexpr std::size_t gibibyte = 1024 * mebibyte;

inline Bytes bytes_at(void* start, std::size_t size) noexcept {
  return {static_cast<std::byte*>(start), size};
}

inline ConstBytes bytes_at(const void* start, std::size_t size) noexcept {
  return {static_cast<const std::byte*>(start), size};
}

template <class T>
ConstBytes bytes_of(const T& object) noexcept {
  static_assert(std::is_trivially_copyable_v<T>);
  return bytes_at(&object, sizeof object);
}

template <class T>
Bytes writable_bytes_of(T& object) noexcept {
  static_assert(std::is_trivially_copyable_v<T>);
  return bytes_at(&object, sizeof object);
}

/// Reads a `T` of any alignment.
template <class T>
T load_unaligned(const void* from) noexcept {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

inline std::uintptr_t address_of(const volatile void* pointer) noexcept {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

/// `unit` is a power of two.
constexpr std::size_t round_down(std::size_t size, std::size_t unit) noexcept {
  return size & ~(unit - 1);
}

constexpr std::size_t round_up(std::size_t size, std::size_t unit) noexcept {
  return round_down(size + unit - 1, unit);
}

/// Whether `size` bytes at `offset` lie within `limit` bytes. Nothing here can overflow.
constexpr bool fits(std::size_t offset, std::size_t size, std::size_t limit) noexcept {
  return offset < limit && size <= limit - offset;
}

/// A `T` at any address, among objects of any type.
template <class T>
struct [[gnu::packed, gnu::may_alias]] Unaligned {
  T element;
};

inline void append(std::vector<std::byte>& to, ConstBytes more) {
  to.insert(to.end(), more.begin(), more.end());
}

}  // namespace isomer
