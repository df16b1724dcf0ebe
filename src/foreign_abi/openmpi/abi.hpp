// The types and common blocks of Open MPI's ABI. Its constants are in bindings/abis/openmpi.txt.
#pragma once

#include <mpi.h>

#include <array>
#include <cstdint>
#include <utility>

#include "mpi/abi/habits.hpp"

namespace isomer::translation {

constexpr const char* their_name = "Open MPI";
constexpr const char* their_versions = "v3.1, v4.0, v4.1 and v5.0";
constexpr std::pair their_standard{3, 1};  // in all of them

constexpr mpi::faces::Habits their_habits{.has_numeric_bytes = true, .has_aliased_terms = true};

template <class Handle>
using Their = void*;

/// Only the library reads the last three integers. Fortran's is no more aligned than an integer.
struct [[gnu::packed, gnu::aligned(4)]] TheirStatus {
  int source;
  int tag;
  int error;
  int unused;
  std::uint64_t private_word;
};

/// Its MPI_ERR_LASTCODE is below ours.
constexpr int added_code_bit = 0;

/// For OMPI_COMM_TYPE_HWTHREAD to OMPI_COMM_TYPE_HOST, and otherwise null.
constexpr const char* resource_of_split_type(int type) noexcept {
  constexpr std::array resources{"hwloc://PU",       "hwloc://Core",      "hwloc://L1Cache",
                                 "hwloc://L2Cache",  "hwloc://L3Cache",   "hwloc://Package",
                                 "hwloc://NUMANode", "mpi_shared_memory", "mpi_shared_memory"};
  return type >= 1 && type <= std::ssize(resources) ? resources[type - 1] : nullptr;
}

namespace sentinel {

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int mpi_fortran_bottom_;
extern "C" int mpi_fortran_in_place_;
extern "C" int mpi_fortran_unweighted_;
extern "C" int mpi_fortran_weights_empty_;
extern "C" int mpi_fortran_errcodes_ignore_;
extern "C" char mpi_fortran_argv_null_;
extern "C" char mpi_fortran_argvs_null_;
extern "C" std::int64_t mpi_fortran_status_ignore_;
extern "C" std::int64_t mpi_fortran_statuses_ignore_;
// NOLINTEND(readability-identifier-naming)

constexpr void* buffer_automatic = nullptr;
constexpr void* unweighted = &mpi_fortran_unweighted_;
constexpr void* weights_empty = &mpi_fortran_weights_empty_;
constexpr void* errcodes_ignore = &mpi_fortran_errcodes_ignore_;
constexpr void* argv_null = &mpi_fortran_argv_null_;
constexpr void* argvs_null = &mpi_fortran_argvs_null_;

[[gnu::always_inline]] inline bool is_ignored(const void* status) noexcept {
  return status == &mpi_fortran_status_ignore_ || status == &mpi_fortran_statuses_ignore_;
}

[[gnu::always_inline]] inline void* as_buffer(const void* address) noexcept {
  if (address == &mpi_fortran_bottom_) return MPI_BOTTOM;
  return address == &mpi_fortran_in_place_ ? MPI_IN_PLACE : const_cast<void*>(address);
}

}  // namespace sentinel
}  // namespace isomer::translation
