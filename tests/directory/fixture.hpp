// What the directory's tests share.
#pragma once

#include <isomer/directory.hpp>

#include "mpi/world.hpp"

namespace isomer::directory {

constexpr std::size_t piece = 64;
constexpr std::size_t cache_limit = 16 * piece;

class Directories : public mpi_test::World {
 protected:
  /// Pieces whose home is the last rank, so that rank 0 of several needs copies.
  Allocation far_pieces(std::size_t count) {
    return directory.allocate(count * piece, Kind::even(piece).on({last}));
  }

  static Range pieces_of(const Allocation& allocation, std::size_t first, std::size_t count = 1) {
    return {allocation.range().allocation, first * piece, count * piece};
  }

  void fill(Range range, char value) {
    for (char& byte : directory.acquire<char>(range)) byte = value;
  }

  std::string read(Range range) {
    auto access = directory.acquire<const char>(range);
    return {access.begin(), access.end()};
  }

  /// The other ranks wait for it.
  template <class Step>
  void on_rank(int chosen, Step step) {
    if (rank == chosen) step();
    MPI_Barrier(MPI_COMM_WORLD);
  }

  Directory directory{MPI_COMM_WORLD, cache_limit};
};

}  // namespace isomer::directory
