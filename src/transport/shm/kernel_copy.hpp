// Reaching the private memory of another process on this node through the kernel, without its help.
#pragma once

#include <cstdint>

#include "job/processes.hpp"

namespace isomer::transport {

/// Yama lets a process reach only its own descendants, unless the other names an ancestor of both.
/// This names the launcher.
void admit_kernel_copies();

/// False if ISOMER_KERNEL_COPY is off, or the kernel will not lead to that process.
bool kernel_may_copy(ProcessId owner);

/// Whether a process is in the library, and so would soon make its half of a copy through an inbox,
/// and whether by the model those two copies beat the kernel's one. It may watch for up to 30 µs.
bool would_help(ProcessId process, std::size_t size) noexcept;

/// False, with the bytes that were to be written undefined, if the kernel cannot or will not.
bool read_by_kernel(ProcessId owner, std::uint64_t address, Bytes into) noexcept;
bool write_by_kernel(ProcessId owner, std::uint64_t address, ConstBytes data) noexcept;

/// Its place in the table may go to another process.
void forget_kernels_way_to(ProcessId guest);

}  // namespace isomer::transport
