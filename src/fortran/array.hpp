// The descriptor by which gfortran passes an argument of assumed rank.
#pragma once

#include <cstddef>
#include <cstdint>

namespace isomer::fortran {

/// Its layout is part of the ABI of libgfortran.so.5, which every gfortran since 8 has. Procedures
/// with BIND(C) would get the standard's descriptor, but MPI's profiling interface rules them out.
struct Array {
  struct Dimension {
    std::ptrdiff_t stride;  // in spans
    std::ptrdiff_t lower_bound;
    std::ptrdiff_t upper_bound;
  };

  /// A scalar, or the start of contiguous data.
  static Array at(void* address) noexcept { return {.address = address}; }

  /// Quick, and so it is not exact beyond one dimension.
  [[gnu::always_inline]] bool may_have_gaps() const noexcept {
    if (rank == 0) [[likely]] {
      return false;
    }
    return rank != 1 || dimensions()[0].stride != 1 || span != element_size;
  }

  bool is_class_star() const noexcept { return type == 10; }  // gfortran's BT_VOID

  /// One for each rank follows the descriptor.
  const Dimension* dimensions() const noexcept {
    return reinterpret_cast<const Dimension*>(this + 1);
  }

  void* address = nullptr;  // of the first element
  std::ptrdiff_t offset = 0;
  std::ptrdiff_t element_size = 0;
  int version = 0;
  std::int8_t rank = 0;
  std::int8_t type = 0;
  std::int16_t attribute = 0;
  std::ptrdiff_t span = 0;  // larger than an element if it is a component of a derived type
};

}  // namespace isomer::fortran
