// MPI_IN_PLACE and the other constants that C knows by value, and Fortran by their addresses.
#pragma once

#include "fortran/array.hpp"
#include "fortran/procedure.hpp"

namespace isomer::fortran {

[[gnu::always_inline]] inline void* c_buffer(const void* address) noexcept {
  return sentinel::as_buffer(address);
}

[[gnu::always_inline]] inline void* c_buffer(const Array* array) noexcept {
  return c_buffer(array->address);
}

template <class Status>
[[gnu::always_inline]] inline Status* c_status(Status* status) noexcept {
  return sentinel::is_ignored(status) ? nullptr : status;
}

template <class Weight>
Weight* c_weight(Weight* weights) noexcept {
  if (weights == sentinel::unweighted) return MPI_UNWEIGHTED;
  return weights == sentinel::weights_empty ? MPI_WEIGHTS_EMPTY : weights;
}

inline int* c_spawn_code(int* codes) noexcept {
  return codes == sentinel::errcodes_ignore ? MPI_ERRCODES_IGNORE : codes;
}

/// Where MPI_Buffer_detach leaves its address. Only mpi_f08 has a place for it.
class Detached {
 public:
  explicit Detached(void* c_pointer) noexcept : given_(static_cast<void**>(c_pointer)) {}
  Detached(const Detached&) = delete;
  ~Detached() {
    if (given_ != nullptr)
      *given_ = address_ == MPI_BUFFER_AUTOMATIC ? sentinel::buffer_automatic : address_;
  }

  operator void*() noexcept { return &address_; }  // NOLINT(google-explicit-constructor)

 private:
  void** given_;
  void* address_ = nullptr;
};

}  // namespace isomer::fortran
