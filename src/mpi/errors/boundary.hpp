// For the overloads of `handle_error`.
#pragma once

#include <exception>

#include "mpi/calls/call.hpp"

namespace isomer::mpi {

/// Gives `error` to a handler and returns its code. `owner` is null if the call named none, or
/// named an invalid one. A handler that was `given` to the call comes first.
int deliver(const char* call, const HandlerOwner* owner, const std::exception& error,
            const GivenHandler* given = nullptr);

}  // namespace isomer::mpi
