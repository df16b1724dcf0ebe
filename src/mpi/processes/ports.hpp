// Connecting groups that know nothing of each other.
#pragma once

#include "job/port.hpp"
#include "mpi/communicators/joining.hpp"
#include "mpi/errors/failure.hpp"

namespace isomer::mpi {

/// Gives what `step` gives, and `error_class` to any error that has none.
template <class Step>
auto failing_as(int error_class, Step step) {
  try {
    return step();
  } catch (const Failure&) {
    throw;
  } catch (const Error& error) {
    fail(error_class, "{}", error.what());
  }
}

Bridge bridge_over_socket(Descriptor socket, int error_class);

/// For the end of MPI in this process.
void close_all_ports() noexcept;

}  // namespace isomer::mpi
