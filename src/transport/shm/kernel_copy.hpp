// Reaching the private memory of another process on this node through the kernel, without its help.
#pragma once

#include <cstdint>

#include "job/processes.hpp"

namespace isomer::transport {

/// False if ISOMER_KERNEL_COPY is off, or the kernel will not lead to that process.
bool kernel_may_copy(ProcessId owner);

/// Whether a process is polling on a core of its own, and so would make its half of a copy through
/// its inbox at once. Those two copies overlap, and then beat the kernel's one.
bool would_help(ProcessId process) noexcept;

/// False, with the bytes that were to be written undefined, if the kernel cannot or will not.
bool read_by_kernel(ProcessId owner, std::uint64_t address, Bytes into) noexcept;
bool write_by_kernel(ProcessId owner, std::uint64_t address, ConstBytes data) noexcept;

/// Its place in the table may go to another process.
void forget_kernels_way_to(ProcessId guest);

}  // namespace isomer::transport
