// What tells a communicator's messages from all others.
//
// A context is a number that no process has given out before. So any one member can choose a new
// communicator's alone, whatever other threads and processes are creating meanwhile, and none is
// ever used again.
#pragma once

#include "job/processes.hpp"
#include "matching/context_facts.hpp"
#include "matching/key.hpp"

namespace isomer::mpi {

using matching::ContextId;

constexpr ContextId world_context = 0;
constexpr ContextId self_context = ~(kinds_of_traffic - 1);

inline ContextId new_context() noexcept { return processes::unique_number() * kinds_of_traffic; }

}  // namespace isomer::mpi
