// How a public call is defined. Inside `namespace isomer::mpi`:
//
//   ISOMER_MPI_CALL(Comm_rank, (MPI_Comm comm, int* rank), comm, {
//     required(rank, "rank") = communicator_of(comm).rank();
//   })
//
// The arguments are the name, the parameters, the handle whose error handler applies (`no_handle`
// if there is none) and a body, which reports errors with `fail`. A body is a few lines that decode
// arguments and forward them. The parameters are checked against <mpi.h>.
#pragma once

#include <mpi.h>

#include <exception>
#include <type_traits>

#include "mpi/environment/state.hpp"
#include "mpi/errors/failure.hpp"

/// Defines PMPI_name, and MPI_name as a weak alias that a profiling library may replace.
#define ISOMER_MPI_CALL(name, parameters, handle, ...) \
  ISOMER_MPI_GUARDED(name, parameters, handle, require_running(); __VA_ARGS__)

/// Defines the call and its _c twin. `Count` and `Displacement` are int in the first, and MPI_Count
/// and MPI_Aint in the second.
#define ISOMER_MPI_TWINS(name, parameters, handle, ...)      \
  namespace int_counts {                                     \
  ISOMER_MPI_CALL(name, parameters, handle, __VA_ARGS__)     \
  }                                                          \
  namespace large_counts {                                   \
  ISOMER_MPI_CALL(name##_c, parameters, handle, __VA_ARGS__) \
  }

/// For a call that is also allowed before MPI_Init and after MPI_Finalize.
#define ISOMER_MPI_ANYTIME(name, parameters, ...) \
  ISOMER_MPI_GUARDED(name, parameters, no_handle, __VA_ARGS__)

/// Defines an extension, MPIX_name.
#define ISOMER_MPIX_CALL(name, parameters, handle, ...) \
  ISOMER_MPI_BOUNDARY(MPIX_##name, parameters, handle, require_running(); __VA_ARGS__)

/// Follows the plain definition of a PMPI_name that cannot fail.
#define ISOMER_MPI_ALIAS(name) ISOMER_MPI_WEAK(MPI_##name)

// The library of another MPI's ABI takes both public names for itself, and calls a third.
#define ISOMER_MPI_WEAK(call)                                            \
  static_assert(std::is_same_v<decltype(P##call), decltype(::call)>);    \
  extern "C" [[gnu::weak, gnu::alias("P" #call)]] decltype(::call) call; \
  extern "C" [[gnu::alias("P" #call)]] decltype(::call) isomer_##call;

#define ISOMER_MPI_GUARDED(name, ...) ISOMER_MPI_BOUNDARY(MPI_##name, __VA_ARGS__)

// The one error boundary. What is not a std::exception, such as a thread's cancellation, passes.
#define ISOMER_MPI_BOUNDARY(call, parameters, handle, ...) \
  extern "C" int P##call parameters {                      \
    try {                                                  \
      __VA_ARGS__;                                         \
      return MPI_SUCCESS;                                  \
    } catch (const std::exception&) {                      \
      keep_caught_error();                                 \
    }                                                      \
    return handle_kept_error(#call, handle);               \
  }                                                        \
  ISOMER_MPI_WEAK(call)

namespace isomer::mpi {

namespace int_counts {
using Count = int;
using Displacement = int;
}  // namespace int_counts

namespace large_counts {
using Count = MPI_Count;
using Displacement = MPI_Aint;
}  // namespace large_counts

/// An error that concerns no communicator or window goes to the handler of MPI_COMM_SELF, or
/// to that of MPI_COMM_WORLD while the former has never been set.
struct NoHandle {};
constexpr NoHandle no_handle;

/// Gives `error` to the right handler and returns the call's result, unless the job ends. Each kind
/// of handle that has an error handler has an overload.
[[gnu::cold]] int handle_error(const char* call, MPI_Comm comm, const std::exception& error);
[[gnu::cold]] int handle_error(const char* call, MPI_Win win, const std::exception& error);
[[gnu::cold]] int handle_error(const char* call, MPI_File file, const std::exception& error);
[[gnu::cold]] int handle_error(const char* call, MPI_Session session, const std::exception& error);
[[gnu::cold]] int handle_error(const char* call, MPI_Group group, const std::exception& error);
[[gnu::cold]] int handle_error(const char* call, NoHandle none, const std::exception& error);

/// For a call that is given its handler, since it has yet to make the object that will have it. If
/// the handler is not valid for that kind of object, the error counts as one with no handle.
struct GivenHandler {
  MPI_Errhandler handler;
  Object::Kind kind;
  void* null_handle;  // which the handler sees
};
[[gnu::cold]] int handle_error(const char* call, GivenHandler given, const std::exception& error);

/// A user's handler may throw. To run it inside a call's `catch` would cost every call a register.
[[gnu::cold]] void keep_caught_error() noexcept;
[[noreturn, gnu::cold]] void rethrow_kept_error();

template <class Handle>
[[gnu::cold, gnu::noinline]] int handle_kept_error(const char* call, Handle handle) {
  try {
    rethrow_kept_error();
  } catch (const std::exception& caught) {
    return handle_error(call, handle, caught);
  }
}

}  // namespace isomer::mpi
