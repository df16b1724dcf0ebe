// Datatypes for buffers that are sections of arrays, such as Fortran's a(1:9:2, :).
#pragma once

#include <mpi.h>

#include <vector>

namespace isomer::mpi {

/// Blocks of bytes on a grid. A call's count and datatype apply to a section as if its blocks lay
/// one after another.
struct ArraySection {
  struct Dimension {
    MPI_Count count;
    MPI_Count stride;  // in bytes, of either sign
  };

  MPI_Count size() const noexcept {
    MPI_Count bytes = block;
    for (const Dimension& dimension : dimensions) bytes *= dimension.count;
    return bytes;
  }

  MPI_Count block;
  std::vector<Dimension> dimensions;  // the first varies fastest
};

// Each gives a committed type that the caller frees. It is MPI_DATATYPE_NULL if `type` is not valid
// and committed, which is for the call to report, and only if it matters on this rank.

/// One element of it is `count` elements of `type`, where they really lie. Fails if the section
/// does not hold them. `name` is the buffer's.
MPI_Datatype type_in_section(const ArraySection& section, MPI_Count count, MPI_Datatype type,
                             const char* name);

/// `type`, with the section's stride as its extent. It is also MPI_DATATYPE_NULL unless the section
/// is one evenly spaced row of such elements.
MPI_Datatype type_spaced_as(const ArraySection& section, MPI_Datatype type);

}  // namespace isomer::mpi
