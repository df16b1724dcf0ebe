// Reaching another local rank's private memory through the kernel, without that rank's help.
#pragma once

#include <cstdint>

#include "util/bytes.hpp"

#include <sys/types.h>

namespace isomer::rma {

/// What a rank publishes for the purpose. Its process id is right only in its own PID namespace,
/// and may be a stranger's in a peer's. So a peer first looks for the mark.
struct ProcessCard {
  pid_t id;
  bool refuses_writes;  // Memcheck would not see them, and take the bytes for uninitialised
  std::uint64_t mark;
  std::uint64_t address_of_mark;  // in its private memory
};

ProcessCard own_process_card();

/// False if ISOMER_KERNEL_COPY is off, or the kernel will not lead to this rank of the node.
bool kernel_may_copy(int owner);

/// Whether a rank on this node is polling on a core of its own, and so would make its half of a
/// staged copy at once.
bool would_help(int rank) noexcept;

/// False, with the bytes that were to be written undefined, if the kernel cannot or will not.
bool read_by_kernel(int owner, std::uint64_t address, Bytes into) noexcept;
bool write_by_kernel(int owner, std::uint64_t address, ConstBytes data) noexcept;

}  // namespace isomer::rma
