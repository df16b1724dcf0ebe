// What a status holds beyond its public fields. A null status is MPI_STATUS_IGNORE.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "matching/key.hpp"
#include "util/bytes.hpp"

namespace isomer::mpi {

/// The first two private integers hold the size in bytes, with this bit if the operation was
/// cancelled. As one word, they cost another ABI's status a single copy.
constexpr std::uint64_t cancelled_bit = std::uint64_t{1} << 63;

inline std::uint64_t private_word(const MPI_Status& status) noexcept {
  return load_unaligned<std::uint64_t>(status.MPI_internal);
}

inline void set_private_word(MPI_Status& status, std::uint64_t word) noexcept {
  std::memcpy(status.MPI_internal, &word, sizeof word);
}

inline MPI_Count size_in(const MPI_Status& status) noexcept {
  return static_cast<MPI_Count>(private_word(status) & ~cancelled_bit);
}

inline bool is_cancelled(const MPI_Status& status) noexcept {
  return (private_word(status) & cancelled_bit) != 0;
}

inline void set_size(MPI_Status& status, MPI_Count bytes) noexcept {
  set_private_word(status, (private_word(status) & cancelled_bit) | bytes);
}

inline void set_cancelled(MPI_Status& status, bool cancelled) noexcept {
  set_private_word(status, size_in(status) | (cancelled ? cancelled_bit : 0));
}

/// Leaves MPI_ERROR alone, as the standard asks of calls that complete one operation.
[[gnu::always_inline]] inline void set_status(MPI_Status* status, int source = MPI_ANY_SOURCE,
                                              int tag = MPI_ANY_TAG,
                                              std::size_t bytes = 0) noexcept {
  if (status == MPI_STATUS_IGNORE) return;
  status->MPI_SOURCE = source;
  status->MPI_TAG = tag;
  set_private_word(*status, bytes);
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
