// Names for the values of a control variable, or for the elements of an event.
#pragma once

#include <mpi.h>

#include <string_view>
#include <vector>

namespace isomer::mpi::tools {

/// Each item's value is its index. The enumeration lasts as long as the process, as must the texts.
MPI_T_enum add_enumeration(std::string_view name, std::vector<std::string_view> items);

}  // namespace isomer::mpi::tools
