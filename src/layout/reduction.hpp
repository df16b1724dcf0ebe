// How two arrays of elements are combined into one.
#pragma once

#include <cstddef>

namespace isomer::layout {

struct Reduction {
  /// Sets out[i] = left[i] op right[i], where `left` comes from lower ranks. The arrays have any
  /// alignment, and `out` is either apart from the others or the same as one of them.
  using Kernel = void (*)(const void* left, const void* right, void* out, std::size_t count,
                          const void* state);

  Kernel kernel = nullptr;
  std::size_t element_size = 0;
  bool commutative = true;
  const void* state = nullptr;   // for a user's operation
  bool runs_users_code = false;  // so only the program's threads may call it, and under no lock

  void operator()(const void* left, const void* right, void* out, std::size_t count) const {
    kernel(left, right, out, count, state);
  }
};

enum class Operation {
  sum,
  product,
  minimum,
  maximum,
  bit_and,
  bit_or,
  bit_xor,
  logical_and,
  logical_or,
  logical_xor,
  minimum_location,
  maximum_location,
};

/// IEEE's 128-bit number, which is Fortran's REAL*16.
#if __LDBL_MANT_DIG__ == 113
using Quad = long double;
#else
using Quad = __float128;
#endif

/// The element of `minimum_location` and `maximum_location`.
template <class Value, class Index = int>
struct Located {
  Value value;
  Index index;
};

/// The built-in reduction, whose `kernel` is null if `operation` does not apply to `T`. `T` is an
/// arithmetic type, `Half`, a `std::complex`, or a `Located` that MPI names. Integers wrap around.
template <class T>
Reduction reduction_for(Operation operation) noexcept;

}  // namespace isomer::layout
