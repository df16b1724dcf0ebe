// Info objects. They may be used before MPI_Init and after MPI_Finalize.
#pragma once

#include <mpi.h>

#include "mpi/calls/object.hpp"
#include "mpi/info/key_values.hpp"

namespace isomer::mpi {

class Info final : public Object, public KeyValues {
 public:
  using Handle = MPI_Info;
  static constexpr Kind kind = Kind::info;

  explicit Info(Entries entries, Handle predefined = nullptr) noexcept
      : Object(kind, predefined), KeyValues(std::move(entries)) {}

  Handle handle() const noexcept { return static_cast<Handle>(untyped_handle()); }
};

/// Fails for MPI_INFO_NULL too.
Info& info_of(MPI_Info handle);

/// For a call's `info` argument, where MPI_INFO_NULL stands for no hints.
void check_hints(MPI_Info handle);

/// A handle that the program must free.
MPI_Info give_info(KeyValues::Entries entries);

/// The value of mpi_memory_alloc_kinds, for every object that reports it.
constexpr const char* memory_alloc_kinds = "mpi,system";

}  // namespace isomer::mpi
