// How a Fortran procedure is defined. gfortran calls MPI_Send as `mpi_send_`, passes every argument
// by address, and adds the lengths of strings at the end. An absent argument is null.
#pragma once

#include <mpi.h>

#include <new>

#include "mpi/calls/call.hpp"

/// Follows the definition of pmpi_name_. Its twin is weak, so a profiling library may replace it.
#define ISOMER_FORTRAN_TWIN(symbol) \
  extern "C" [[gnu::weak, gnu::alias("p" #symbol)]] decltype(p##symbol) symbol;

/// Another name for a procedure and its twin.
#define ISOMER_FORTRAN_ALIAS(alias_name, symbol)                            \
  extern "C" [[gnu::alias("p" #symbol)]] decltype(p##symbol) p##alias_name; \
  extern "C" [[gnu::weak, gnu::alias("p" #symbol)]] decltype(p##symbol) alias_name;

/// For a procedure that serves all three interfaces.
#define ISOMER_FORTRAN_NAMES(name) \
  ISOMER_FORTRAN_TWIN(name##_)     \
  ISOMER_FORTRAN_ALIAS(name##_f08_, name##_)

namespace isomer::fortran {

[[gnu::always_inline]] inline void set_ierror(int* ierror, int code) noexcept {
  if (ierror != nullptr) *ierror = code;
}

/// For a `body` that may fail before or after its C call. It returns the code for `ierror`. What a
/// user's error handler throws is not caught.
template <class Owner, class Body>
[[gnu::always_inline]] inline void guarded(const char* call, Owner owner, int* ierror, Body body) {
  try {
    set_ierror(ierror, body());
  } catch (const Error& error) {
    set_ierror(ierror, mpi::handle_error(call, owner, error));
  } catch (const std::bad_alloc& error) {
    set_ierror(ierror, mpi::handle_error(call, owner, error));
  }
}

}  // namespace isomer::fortran
