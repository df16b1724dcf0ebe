// The live communicators by their contexts, so that a report can name them.
#pragma once

namespace isomer::mpi {

class Communicator;

void add_to_register(const Communicator& communicator);
void remove_from_register(const Communicator& communicator) noexcept;

}  // namespace isomer::mpi
