// Under `oshrun --strict`, a non-blocking receive goes into a stand-in. The program's buffer holds
// poison until a call tells the program that the receive is complete.
#pragma once

#include <functional>

#include "mpi/point_to_point/transfer.hpp"

namespace isomer::mpi {

enum class Begins : bool { now, at_each_start };

MPI_Request receive_by_stand_in(const Incoming& message,
                                const std::function<MPI_Request(const Incoming&)>& make,
                                Begins begins);

/// `make` gives the request of a receive. This returns the one that the program is to hold.
template <class Make>
[[gnu::always_inline]] inline MPI_Request poisoning(const Incoming& message, Make make,
                                                    Begins begins = Begins::now) {
  return strict::enabled ? receive_by_stand_in(message, make, begins) : make(message);
}

}  // namespace isomer::mpi
