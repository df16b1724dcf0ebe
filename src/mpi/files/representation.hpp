// How data is represented in a file: as it is in memory, in external32, or by a program's
// callbacks.
#pragma once

#include <mpi.h>

#include <functional>
#include <string>

#include "mpi/datatypes/datatype.hpp"
#include "mpi/datatypes/typemap.hpp"

namespace isomer::mpi {

/// They last as long as the process.
struct Representation {
  /// Between the first `size` bytes of elements of `type` at `memory`, which end with a whole
  /// scalar, and their bytes in the file.
  using Convert =
      std::function<void(void* memory, const Datatype& type, std::size_t size, std::byte* in_file)>;

  bool is_native() const noexcept { return !size_of_basic; }

  /// Portable constructors are scaled to the sizes in the file, and displacements in bytes are
  /// kept.
  Typemap in_file(const Datatype& type) const;

  std::string name;
  std::function<MPI_Count(const Datatype& basic)> size_of_basic{};
  Convert read{};  // each is empty if that direction converts nothing
  Convert write{};
};

/// Fails if there is none.
const Representation& representation_named(std::string_view name);

}  // namespace isomer::mpi
