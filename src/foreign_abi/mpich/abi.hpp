// The types and common blocks of MPICH's ABI. Its constants are in bindings/abis/mpich.txt.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <type_traits>
#include <utility>

#include "mpi/abi/habits.hpp"

namespace isomer::translation {

constexpr const char* their_name = "MPICH";
constexpr const char* their_versions = "3.1 to 5.0";

/// Each release of MPICH has its own MPI_VERSION, and a program does not say which it saw.
constexpr std::pair their_standard{MPI_VERSION, MPI_SUBVERSION};

constexpr mpi::faces::Habits their_habits{.has_logical_reals = true};

template <class Handle>
using Their = std::conditional_t<std::is_same_v<Handle, MPI_File>, void*, int>;

/// Only the library reads the first two integers, so they are ours to lay out.
struct [[gnu::packed, gnu::aligned(4)]] TheirStatus {
  std::uint64_t private_word;
  int source;
  int tag;
  int error;
};

/// Its MPI_ERR_LASTCODE has all the bits below this.
constexpr int added_code_bit = 0x40000000;

constexpr const char* resource_of_split_type(int /*type*/) noexcept { return nullptr; }

namespace sentinel {

struct FirstBlock {
  int bottom;
  int in_place;
  TheirStatus status_ignore;
};

struct SecondBlock {
  TheirStatus statuses_ignore;
  int errcodes_ignore;
};

// NOLINTBEGIN(readability-identifier-naming)
extern "C" FirstBlock mpipriv1_;
extern "C" SecondBlock mpipriv2_;
extern "C" char mpiprivc_[2];
extern "C" int mpifcmb5_;
extern "C" int mpifcmb9_;
extern "C" int mpifcmba_;
// NOLINTEND(readability-identifier-naming)

constexpr void* buffer_automatic = &mpifcmba_;
constexpr void* unweighted = &mpifcmb5_;
constexpr void* weights_empty = &mpifcmb9_;
constexpr void* errcodes_ignore = &mpipriv2_.errcodes_ignore;
constexpr void* argvs_null = &mpiprivc_[0];
constexpr void* argv_null = &mpiprivc_[1];

[[gnu::always_inline]] inline bool is_ignored(const void* status) noexcept {
  return status == &mpipriv1_.status_ignore || status == &mpipriv2_.statuses_ignore;
}

[[gnu::always_inline]] inline void* as_buffer(const void* address) noexcept {
  if (address == &mpipriv1_.bottom) return MPI_BOTTOM;
  if (address == &mpipriv1_.in_place) return MPI_IN_PLACE;
  return address == buffer_automatic ? MPI_BUFFER_AUTOMATIC : const_cast<void*>(address);
}

}  // namespace sentinel
}  // namespace isomer::translation
