// What tells a communicator's messages from all others.
//
// A context is a number that no process has given out before. So any one member can choose a new
// communicator's alone, whatever other threads and processes are creating meanwhile, and none is
// ever used again.
#pragma once

#include "job/processes.hpp"
#include "matching/key.hpp"

namespace isomer::mpi {

using matching::ContextId;

/// A communicator has a run of contexts, one for each of these. The program's tags span all of
/// `int`, and some constructors take one, so no tag could tell them apart.
enum class Traffic : std::uint8_t {
  program,
  collective,
  create_group,
  intercomm_create,
  from_group
};
constexpr ContextId contexts_for_each_communicator = 8;

constexpr ContextId world_context = 0;
constexpr ContextId self_context = ~(contexts_for_each_communicator - 1);

inline ContextId new_context() noexcept {
  return processes::unique_number() * contexts_for_each_communicator;
}

}  // namespace isomer::mpi
