// A block size that the standard ABI cannot express.
#pragma once

#include <limits>

namespace isomer::mpi {

/// MPI_DISTRIBUTE_DFLT_DARG is 19 here. When a program of another ABI asks for blocks of 19, its
/// library passes this instead.
constexpr int block_of_19 = std::numeric_limits<int>::min() + 19;

}  // namespace isomer::mpi
