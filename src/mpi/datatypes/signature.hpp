// The scalars of a datatype in order, without their places.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "mpi/datatypes/fingerprint.hpp"

namespace isomer::mpi {

/// One basic element, and its form in the external32 representation.
struct Scalar {
  /// `plain` is anything whose bytes only change their order, or that is padded with zeros.
  enum class Encoding { plain, signed_integer, logical, long_double };

  std::size_t size = 0;
  std::size_t external_size = 0;
  Encoding encoding = Encoding::plain;
  std::size_t parts = 1;  // 2 for a complex number
};

/// A scalar, or else a list of terms. Datatypes share these.
struct Signature {
  struct Term {
    std::shared_ptr<const Signature> of;  // null if `count` is 0
    MPI_Count count = 0;
  };

  /// `slot` is that of the scalar's predefined type.
  static Term of(const Scalar& scalar, std::size_t slot);
  static Term of(std::vector<Term> terms);

  MPI_Count size = 0;
  MPI_Count elements = 0;
  MPI_Count external_size = 0;
  Scalar scalar;
  std::vector<Term> terms;
  Fingerprint fingerprint;  // only under `oshrun --check`
};

/// The basic elements in the first `bytes` of an array. MPI_UNDEFINED if one is cut.
MPI_Count elements_in(const Signature& signature, MPI_Count bytes) noexcept;

/// The inverse. Fails if the result does not fit.
MPI_Count size_of_elements(const Signature& signature, MPI_Count elements);

/// That of the first `bytes` of an array. Nothing if an element is cut.
std::optional<Fingerprint> fingerprint_of(const Signature& signature, std::size_t bytes) noexcept;

}  // namespace isomer::mpi
