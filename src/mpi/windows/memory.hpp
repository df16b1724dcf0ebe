// Finding or allocating the memory of a new window.
#pragma once

#include <array>

#include "collectives/blocking.hpp"
#include "mpi/windows/window.hpp"

namespace isomer::mpi {

/// Collective: leaves each flag true only if it is so on every rank.
template <std::size_t Count>
void keep_if_unanimous(Communicator& among, std::array<bool, Count>& flags) {
  collectives::allreduce(among.group(), flags.data(), flags.data(), Count,
                         layout::reduction_for<unsigned char>(layout::Operation::bit_and));
}

void set_own_memory(WindowPlan& plan, Bytes memory);

/// Collective: if any rank finds no room, all fail. The parts of a shared window follow each other
/// unless its hints let them lie apart.
void allocate_window_memory(WindowPlan& plan, std::size_t size);

}  // namespace isomer::mpi
