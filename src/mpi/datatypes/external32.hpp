// The standard's portable representation: big-endian, with sizes of its own and no padding.
#pragma once

#include <cstddef>

#include "layout/buffer.hpp"
#include "mpi/datatypes/datatype.hpp"

namespace isomer::mpi {

/// Of one element. It is never above the native size.
MPI_Count external_size_of(const Datatype& type) noexcept;

/// `buffer` holds elements of `type`, and may end after any scalar. The other side has room for
/// all.
void pack_external32(const Datatype& type, const layout::Buffer& buffer, std::byte* into) noexcept;
void unpack_external32(const Datatype& type, const layout::Buffer& buffer,
                       const std::byte* from) noexcept;

}  // namespace isomer::mpi
