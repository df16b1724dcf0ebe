// What a status holds beyond its public fields. A null status is MPI_STATUS_IGNORE.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <cstring>

#include "matching/key.hpp"
#include "util/bytes.hpp"

namespace isomer::mpi {

// The first two private integers hold the size in bytes.
constexpr std::size_t cancelled_field = 2;

inline MPI_Count size_in(const MPI_Status& status) noexcept {
  return load_unaligned<MPI_Count>(status.MPI_internal);
}

inline void set_size(MPI_Status& status, MPI_Count bytes) noexcept {
  std::memcpy(status.MPI_internal, &bytes, sizeof bytes);
}

/// Leaves MPI_ERROR alone, as the standard asks of calls that complete one operation.
[[gnu::always_inline]] inline void set_status(MPI_Status* status, int source = MPI_ANY_SOURCE,
                                              int tag = MPI_ANY_TAG,
                                              std::size_t bytes = 0) noexcept {
  if (status == MPI_STATUS_IGNORE) return;
  status->MPI_SOURCE = source;
  status->MPI_TAG = tag;
  set_size(*status, static_cast<MPI_Count>(bytes));
  status->MPI_internal[cancelled_field] = 0;
}

[[gnu::always_inline]] inline void set_status(MPI_Status* status, matching::Label label) noexcept {
  set_status(status, label.source, label.tag);
}

/// For a request that is null or inactive.
inline void set_empty_status(MPI_Status* status) noexcept {
  set_status(status);
  if (status != MPI_STATUS_IGNORE) status->MPI_ERROR = MPI_SUCCESS;
}

}  // namespace isomer::mpi
