// Reading and writing: four ways to say where, each blocking or not, alone or together.
#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/files/file_transfer.hpp"
#include "mpi/requests/status.hpp"

namespace isomer::mpi {
namespace {

void report_size(MPI_Status* status, std::size_t size) noexcept {
  set_status(status, MPI_ANY_SOURCE, MPI_ANY_TAG, size);
}

/// The standard lets the whole transfer happen at its beginning.
void begin_split(File& file, const TransferArguments& given, const char* name) {
  file.split = {name, transfer_together(file, given)};
}

std::size_t end_split(File& file, std::string_view name) {
  if (!file.split || file.split->name != name)
    fail(MPI_ERR_IO, "MPI_File_{}_begin has not been called on '{}'", name, file.posix().path());
  const std::size_t size = file.split->size;
  file.split.reset();
  return size;
}

}  // namespace

// A way to say where is the calls' parameters before the buffer, and what they pass on.
#define ISOMER_AT_OFFSET MPI_File file, MPI_Offset offset
#define ISOMER_AT_OFFSET_START TransferArguments::Start::at_offset, offset
#define ISOMER_OWN MPI_File file
#define ISOMER_OWN_START TransferArguments::Start::own_pointer, 0
#define ISOMER_SHARED MPI_File file
#define ISOMER_SHARED_START TransferArguments::Start::shared_pointer, 0
#define ISOMER_ORDERED MPI_File file
#define ISOMER_ORDERED_START TransferArguments::Start::in_rank_order, 0

#define ISOMER_read_BUFFER void* buffer
#define ISOMER_write_BUFFER const void* buffer
#define ISOMER_PARAMETERS(way, where) \
  ISOMER_##where, ISOMER_##way##_BUFFER, Count count, MPI_Datatype type
#define ISOMER_ARGUMENTS(way, where) \
  file_of(file), { Direction::way, ISOMER_##where##_START, buffer, count, type }

#define ISOMER_BLOCKING(way, suffix, where, transfer)                                              \
  ISOMER_MPI_TWINS(File_##way##suffix, (ISOMER_PARAMETERS(way, where), MPI_Status * status), file, \
                   { report_size(status, transfer(ISOMER_ARGUMENTS(way, where))); })

#define ISOMER_NONBLOCKING(way, suffix, where, is_collective)                                   \
  ISOMER_MPI_TWINS(File_i##way##suffix, (ISOMER_PARAMETERS(way, where), MPI_Request * request), \
                   file, {                                                                      \
                     MPI_Request& handle = required(request, "request");                        \
                     handle = start_transfer(ISOMER_ARGUMENTS(way, where), is_collective);      \
                   })

#define ISOMER_COLLECTIVE(way, suffix, where)                                                   \
  ISOMER_BLOCKING(way, suffix, where, transfer_together)                                        \
  ISOMER_MPI_TWINS(File_##way##suffix##_begin, (ISOMER_PARAMETERS(way, where)), file,           \
                   { begin_split(ISOMER_ARGUMENTS(way, where), #way #suffix); })                \
  ISOMER_MPI_CALL(File_##way##suffix##_end,                                                     \
                  (MPI_File file, [[maybe_unused]] ISOMER_##way##_BUFFER, MPI_Status * status), \
                  file, { report_size(status, end_split(file_of(file), #way #suffix)); })

#define ISOMER_ALL_FORMS(way)                           \
  ISOMER_BLOCKING(way, _at, AT_OFFSET, transfer_alone)  \
  ISOMER_BLOCKING(way, , OWN, transfer_alone)           \
  ISOMER_BLOCKING(way, _shared, SHARED, transfer_alone) \
  ISOMER_COLLECTIVE(way, _at_all, AT_OFFSET)            \
  ISOMER_COLLECTIVE(way, _all, OWN)                     \
  ISOMER_COLLECTIVE(way, _ordered, ORDERED)             \
  ISOMER_NONBLOCKING(way, _at, AT_OFFSET, false)        \
  ISOMER_NONBLOCKING(way, , OWN, false)                 \
  ISOMER_NONBLOCKING(way, _shared, SHARED, false)       \
  ISOMER_NONBLOCKING(way, _at_all, AT_OFFSET, true)     \
  ISOMER_NONBLOCKING(way, _all, OWN, true)

ISOMER_ALL_FORMS(read)
ISOMER_ALL_FORMS(write)

}  // namespace isomer::mpi
