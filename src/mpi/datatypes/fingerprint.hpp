// A hash of a run of basic types, however the datatype that holds them was put together.
#pragma once

#include <cstddef>
#include <cstdint>

namespace isomer::mpi {

/// The run is read as a number with a digit for each element, modulo a prime. The default is empty.
struct Fingerprint {
  /// One element of the predefined type in that slot.
  static Fingerprint of(std::size_t slot) noexcept;

  Fingerprint followed_by(const Fingerprint& next) const noexcept;
  Fingerprint repeated(std::uint64_t times) const noexcept;

  std::uint64_t hash = 0;
  std::uint64_t scale = 1;     // the base to the power of the length
  std::uint8_t only_slot = 0;  // of all its elements, or 0 if they are of several types
  bool is_untyped = false;     // it has MPI_BYTE or MPI_PACKED, and so matches anything
};

}  // namespace isomer::mpi
