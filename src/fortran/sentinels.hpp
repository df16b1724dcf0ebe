// MPI_IN_PLACE and the other constants that C knows by value, and Fortran by their addresses.
#pragma once

#include <mpi.h>

#include "fortran/array.hpp"
#include "mpi/abi/ignored_statuses.hpp"
#include "util/bytes.hpp"

// The common blocks. Each has its kind's sentinels, in the order of the table of calls.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" int isomer_mpi_buffer_[3];
extern "C" int isomer_mpi_weight_[2];
extern "C" int isomer_mpi_spawn_code_;
extern "C" char isomer_mpi_argv_;
extern "C" char isomer_mpi_argvs_;
// NOLINTEND(readability-identifier-naming)

namespace isomer::fortran {

/// MPI_BOTTOM, MPI_IN_PLACE and MPI_BUFFER_AUTOMATIC are 0, 1 and 2 in C, like their indices in the
/// block.
[[gnu::always_inline]] inline void* c_buffer(const void* address) noexcept {
  const std::uintptr_t offset = address_of(address) - address_of(isomer_mpi_buffer_);
  if (offset < sizeof isomer_mpi_buffer_) [[unlikely]] {
    asm("");  // a branch is two instructions shorter than a conditional move
    return reinterpret_cast<void*>(offset / sizeof(int));
  }
  return const_cast<void*>(address);
}

[[gnu::always_inline]] inline void* c_buffer(const Array* array) noexcept {
  return c_buffer(array->address);
}

template <class Status>
[[gnu::always_inline]] inline Status* c_status(Status* status) noexcept {
  return mpi::is_ignored_in_fortran(status) ? nullptr : status;
}

template <class Weight>
Weight* c_weight(Weight* weights) noexcept {
  if (weights == &isomer_mpi_weight_[0]) return MPI_UNWEIGHTED;
  return weights == &isomer_mpi_weight_[1] ? MPI_WEIGHTS_EMPTY : weights;
}

inline int* c_spawn_code(int* codes) noexcept {
  return codes == &isomer_mpi_spawn_code_ ? MPI_ERRCODES_IGNORE : codes;
}

/// Where MPI_Buffer_detach leaves its address. Only mpi_f08 has a place for it.
class Detached {
 public:
  explicit Detached(void* c_pointer) noexcept : given_(static_cast<void**>(c_pointer)) {}
  Detached(const Detached&) = delete;
  ~Detached() {
    if (given_ != nullptr)
      *given_ = address_ == MPI_BUFFER_AUTOMATIC ? &isomer_mpi_buffer_[2] : address_;
  }

  operator void*() noexcept { return &address_; }  // NOLINT(google-explicit-constructor)

 private:
  void** given_;
  void* address_ = nullptr;
};

}  // namespace isomer::fortran
