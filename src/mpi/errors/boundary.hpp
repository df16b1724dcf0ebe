// For the overloads of `handle_error`.
#pragma once

#include <atomic>
#include <exception>

#include "mpi/calls/call.hpp"
#include "mpi/errors/failure.hpp"
#include "mpi/errors/handler.hpp"

namespace isomer::mpi {

/// The call returns MPI_ERR_IN_STATUS, but its handler is given `cause`: the request's own code.
struct FailureInStatus : Failure {
  FailureInStatus(const Failure& of_request, const std::string& text)
      : Failure(MPI_ERR_IN_STATUS, text, of_request.owner()), cause(of_request.code()) {}

  int cause;
};

/// Whether the program has ever set the handler of MPI_COMM_SELF.
extern std::atomic<bool> self_has_chosen_handler;

/// Gives `error` to a handler and returns its code. `owner` is null if the call named none, or
/// named an invalid one. A handler that was `given` to the call comes first.
int deliver(const char* call, const HandlerOwner* owner, const std::exception& error,
            const GivenHandler* given = nullptr);

}  // namespace isomer::mpi
