// How a Fortran procedure is defined. gfortran calls MPI_Send as `mpi_send_`, passes every argument
// by address, and adds the lengths of strings at the end. An absent argument is null.
#pragma once

#include "translation/dialect.hpp"
#include "translation/guarded.hpp"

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

using namespace translation;

[[gnu::always_inline]] inline void set_ierror(int* ierror, int code) noexcept {
  if (ierror != nullptr) *ierror = their_result(code);
}

/// For a `body` that may fail before or after its C call. It returns the code for `ierror`.
template <class Owner, class Body>
[[gnu::always_inline]] inline void answer(const char* call, Owner owner, int* ierror, Body body) {
  set_ierror(ierror, guarded(call, owner, body));
}

}  // namespace isomer::fortran
