// The live communicators by their contexts, so that a report can name them.
#pragma once

#include <string>

namespace isomer::mpi {

class Communicator;

void add_to_register(const Communicator& communicator);
void remove_from_register(const Communicator& communicator) noexcept;

/// Another thread may be looking its name up.
void rename_in_register(Communicator& communicator, std::string name);

}  // namespace isomer::mpi
