// Reaching another local rank's private memory through the kernel, without that rank's help.
#pragma once

#include <cstdint>

#include "base/bytes.hpp"

namespace isomer::rma {

/// False once the kernel has refused, or if ISOMER_KERNEL_COPY is off.
bool kernel_may_copy();

/// Whether a rank on this node is polling on a core of its own, and so would make its half of a
/// staged copy at once.
bool would_help(int rank) noexcept;

/// False, with the bytes that were to be written undefined, if the kernel cannot or will not.
bool read_by_kernel(int owner, std::uint64_t address, Bytes into) noexcept;
bool write_by_kernel(int owner, std::uint64_t address, ConstBytes data) noexcept;

}  // namespace isomer::rma
