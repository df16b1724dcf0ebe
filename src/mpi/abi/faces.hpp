// What the bindings of another language or ABI need beyond MPI's public calls. libmpi_abi exports
// this namespace, the table of handles' numbers, and the way to an error handler. Each function
// throws where a public call would report an error.
#pragma once

#include <mpi.h>

#include <functional>
#include <memory>
#include <optional>

#include "mpi/attributes/attribute_value.hpp"
#include "mpi/calls/object.hpp"
#include "mpi/datatypes/section.hpp"
#include "mpi/errors/handler.hpp"
#include "mpi/operations/operation.hpp"

namespace isomer::mpi::faces {

// C's callbacks of these kinds carry no state, so they could not lead to another language's.
MPI_Op create_operation(UserOperation::Function function, MPI_Count largest_count,
                        bool commutative);
MPI_Errhandler create_error_handler(Object::Kind serves, ErrorHandler::Function function);

// `handle` is of the kind given. The predefined attributes are not found here.
int create_keyval(Object::Kind serves, CopyAttribute copy, DeleteAttribute erase);
void set_attribute(Object::Kind kind, void* handle, int key, const AttributeValue& value);
std::optional<AttributeValue> find_attribute(Object::Kind kind, void* handle, int key);

// As in section.hpp.
MPI_Datatype type_in_section(const ArraySection& section, MPI_Count count, MPI_Datatype type,
                             const char* name);
MPI_Datatype type_spaced_as(const ArraySection& section, MPI_Datatype type);

/// Copies of a program's buffers, on which an operation works in their place.
class StagedBuffers {
 public:
  virtual ~StagedBuffers() = default;
  virtual void copy_in() noexcept = 0;
  virtual void copy_out() noexcept = 0;
};

/// A request in the place of `request`, which copies in at each start and out at each completion.
MPI_Request with_staged_buffers(MPI_Request request, std::unique_ptr<StagedBuffers> buffers);

/// False also if `comm` is not valid.
bool is_own_rank(MPI_Comm comm, int rank) noexcept;

/// How many blocks a collective on `comm` takes from this rank and gives to it, or 0 if there can
/// be no such collective.
struct BlockCounts {
  int sent = 0;
  int received = 0;
};
BlockCounts blocks_among_all(MPI_Comm comm) noexcept;
BlockCounts blocks_among_neighbours(MPI_Comm comm) noexcept;

}  // namespace isomer::mpi::faces
