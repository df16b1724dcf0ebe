// Packing into a buffer of the program's. Natively packed data is what a message holds.
#include <string_view>

#include "checks/leniency.hpp"
#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/communicators/communicator.hpp"
#include "mpi/datatypes/external32.hpp"

namespace isomer::mpi {
namespace {

/// The next `size` bytes of a packed buffer. Moves `position` past them.
template <class Count>
Bytes take_packed(const void* packed, MPI_Count capacity, Count* position, std::size_t size,
                  const char* name) {
  const MPI_Count start = required(position, "position");
  if (capacity < 0) fail(MPI_ERR_ARG, "the size of {} is {}, which is negative", name, capacity);
  if (start < 0 || start > capacity) {
    fail(MPI_ERR_ARG, "position {} is outside {}, which has {} bytes", start, name, capacity);
  }
  if (std::cmp_greater(size, capacity - start)) {
    fail(MPI_ERR_TRUNCATE, "{} bytes at position {} go past the end of {}, which has {}", size,
         start, name, capacity);
  }
  if (size > 0 && packed == nullptr) fail(MPI_ERR_BUFFER, "{} is a null pointer", name);
  *position += static_cast<Count>(size);
  return {Datatype::displaced(packed, start), size};
}

MPI_Count packed_size(MPI_Count count, MPI_Count element_size) {
  MPI_Count size = 0;
  if (__builtin_mul_overflow(checked_count(count), element_size, &size)) return MPI_UNDEFINED;
  return size;
}

MPI_Count external_size(const char* representation, MPI_Count count, MPI_Datatype type) {
  const std::string_view name = &required(representation, "datarep");
  if (name != "external32") {
    checks::tolerate("data is packed as \"{}\", but only \"external32\" is defined", name);
  }
  return packed_size(count, external_size_of(datatype_of(type)));
}

}  // namespace

ISOMER_MPI_TWINS(Pack,
                 (const void* data, Count count, MPI_Datatype type, void* packed, Count capacity,
                  Count* position, MPI_Comm comm),
                 comm, {
                   communicator_of(comm);
                   const layout::Buffer buffer = buffer_of(data, count, type);
                   buffer.pack(0, take_packed(packed, capacity, position, buffer.size, "outbuf"));
                 })

ISOMER_MPI_TWINS(Unpack,
                 (const void* packed, Count capacity, Count* position, void* data, Count count,
                  MPI_Datatype type, MPI_Comm comm),
                 comm, {
                   communicator_of(comm);
                   const layout::Buffer buffer = buffer_of(data, count, type);
                   buffer.unpack(0, take_packed(packed, capacity, position, buffer.size, "inbuf"));
                 })

ISOMER_MPI_TWINS(Pack_size, (Count count, MPI_Datatype type, MPI_Comm comm, Count* size), comm, {
  communicator_of(comm);
  required(size, "size") =
      count_or_undefined<Count>(packed_size(count, datatype_of(type).shape().size));
})

ISOMER_MPI_TWINS(Pack_external,
                 (const char* representation, const void* data, Count count, MPI_Datatype type,
                  void* packed, MPI_Aint capacity, MPI_Aint* position),
                 no_handle, {
                   const layout::Buffer buffer = buffer_of(data, count, type);
                   const auto size = checked_count(external_size(representation, count, type));
                   pack_external32(datatype_of(type), buffer,
                                   take_packed(packed, capacity, position, size, "outbuf").data());
                 })

ISOMER_MPI_TWINS(Unpack_external,
                 (const char* representation, const void* packed, MPI_Aint capacity,
                  MPI_Aint* position, void* data, Count count, MPI_Datatype type),
                 no_handle, {
                   const layout::Buffer buffer = buffer_of(data, count, type);
                   const auto size = checked_count(external_size(representation, count, type));
                   unpack_external32(datatype_of(type), buffer,
                                     take_packed(packed, capacity, position, size, "inbuf").data());
                 })

ISOMER_MPI_TWINS(Pack_external_size,
                 (const char* representation, Count count, MPI_Datatype type, MPI_Aint* size),
                 no_handle,
                 { required(size, "size") = external_size(representation, count, type); })

}  // namespace isomer::mpi
