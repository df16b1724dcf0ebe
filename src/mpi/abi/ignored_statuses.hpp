// Fortran's MPI_STATUS_IGNORE and MPI_STATUSES_IGNORE, which C can recognise too.
#pragma once

#include <mpi.h>

#include "util/bytes.hpp"

/// Their common block.
extern "C" MPI_Status isomer_mpi_status_[2];  // NOLINT(readability-identifier-naming)

namespace isomer::mpi {

[[gnu::always_inline]] inline bool is_ignored_in_fortran(const void* status) noexcept {
  return address_of(status) - address_of(isomer_mpi_status_) < sizeof isomer_mpi_status_;
}

}  // namespace isomer::mpi
