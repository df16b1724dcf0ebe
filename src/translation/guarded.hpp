// The error boundary of a binding, whose own work may fail before or after its call.
#pragma once

#include <new>

#include "mpi/calls/call.hpp"

namespace isomer::translation {

/// Gives the code that `body` or an error handler returns. What a user's handler throws passes.
template <class Owner, class Body>
[[gnu::always_inline]] inline int guarded(const char* call, Owner owner, Body body) {
  try {
    return body();
  } catch (const Error& error) {
    return mpi::handle_error(call, owner, error);
  } catch (const std::bad_alloc& error) {
    return mpi::handle_error(call, owner, error);
  }
}

}  // namespace isomer::translation
