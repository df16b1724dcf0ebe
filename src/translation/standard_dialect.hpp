// Fortran's view of the standard ABI, in which integers and statuses are the same as C's.
#pragma once

#include <mpi.h>

#include "mpi/abi/ignored_statuses.hpp"
#include "mpi/calls/handle_number.hpp"
#include "util/bytes.hpp"

// The common blocks. Each has its kind's sentinels, in the order of the table of calls.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" int isomer_mpi_buffer_[3];
extern "C" int isomer_mpi_weight_[2];
extern "C" int isomer_mpi_spawn_code_;
extern "C" char isomer_mpi_argv_;
extern "C" char isomer_mpi_argvs_;
// NOLINTEND(readability-identifier-naming)

namespace isomer::translation {

/// Whether the place of a handle may be a null pointer, which only C can pass.
constexpr bool may_pass_null = false;

/// What the _fromint calls do, without a call: that would make every procedure save its arguments.
template <class Handle>
[[gnu::always_inline]] inline Handle handle(int number) noexcept {
  return static_cast<Handle>(mpi::number_table.handle_with(number));
}

/// Of a handle whose own number is `number`.
constexpr int their_number(int number) noexcept { return number; }

constexpr int our_error_code(int code) noexcept { return code; }
constexpr int their_result(int code) noexcept { return code; }
constexpr int our_keyval(int key) noexcept { return key; }

using TheirStatus = MPI_Status;

/// For a callback that fills a status.
template <class Fill>
int with_their_status(MPI_Status* status, Fill fill) {
  return fill(status);
}

/// The variables that stand for constants in Fortran.
namespace sentinel {

constexpr void* buffer_automatic = &isomer_mpi_buffer_[2];
constexpr void* unweighted = &isomer_mpi_weight_[0];
constexpr void* weights_empty = &isomer_mpi_weight_[1];
constexpr void* errcodes_ignore = &isomer_mpi_spawn_code_;
constexpr void* argv_null = &isomer_mpi_argv_;
constexpr void* argvs_null = &isomer_mpi_argvs_;

[[gnu::always_inline]] inline bool is_ignored(const void* status) noexcept {
  return mpi::is_ignored_in_fortran(status);
}

/// MPI_BOTTOM, MPI_IN_PLACE and MPI_BUFFER_AUTOMATIC are 0, 1 and 2 in C, like their indices in the
/// block.
[[gnu::always_inline]] inline void* as_buffer(const void* address) noexcept {
  const std::uintptr_t offset = address_of(address) - address_of(isomer_mpi_buffer_);
  if (offset < sizeof isomer_mpi_buffer_) [[unlikely]] {
    asm("");  // a branch is two instructions shorter than a conditional move
    return reinterpret_cast<void*>(offset / sizeof(int));
  }
  return const_cast<void*>(address);
}

}  // namespace sentinel
}  // namespace isomer::translation
