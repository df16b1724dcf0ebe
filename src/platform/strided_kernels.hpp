// The kernels among which `copy_strided` chooses. None touches a byte before the first block or
// after the last, or writes between blocks. Some read the few bytes between close blocks.
#pragma once

#include <cstddef>

#include "platform/copy.hpp"

namespace isomer {

using StridedKernel = void (*)(std::byte* to, const std::byte* from,
                               const Strides& strides) noexcept;

/// For any shape, on any processor.
void copy_strided_portably(std::byte* to, const std::byte* from, const Strides& strides) noexcept;

#if defined(__x86_64__)
/// Null for a shape that gains nothing from AVX2. The kernel may be run only if `has_avx2()`.
StridedKernel avx2_kernel_for(const Strides& strides) noexcept;
#endif

}  // namespace isomer
