// Opening, closing and resizing files, and what a program can ask of one or set on it.
#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/communicators/creation.hpp"
#include "mpi/errors/codes.hpp"
#include "mpi/files/file.hpp"
#include "mpi/groups/group.hpp"
#include "mpi/info/info.hpp"

namespace isomer::mpi {
namespace {

/// The handle goes whatever happens: the file is closed.
void close_file(MPI_File& handle) {
  const Ref file(file_of(handle));
  file->drop_handle();
  handle = MPI_FILE_NULL;
  file->close();
}

/// Collective. Rank 0 alone makes the change, when all have finished their earlier transfers.
void change_size(File& file, MPI_Offset size, void (io::PosixFile::*change)(io::Offset)) {
  Outcome outcome = file.new_outcome();
  outcome.attempt([&] {
    if (size < 0) fail(MPI_ERR_ARG, "size {} is negative", size);
    file.require_writable();
    file.require_seekable();
  });
  outcome.agree_on(file.group(), size, "size");
  if (file.is_first_member()) outcome.attempt([&] { (file.posix().*change)(size); });
  outcome.agree(file.group());
}

void set_atomicity(File& file, bool is_atomic) {
  Outcome outcome = file.new_outcome();
  // A file system may have no locks, as Lustre has none unless it is mounted with `flock`.
  if (is_atomic && file.is_first_member()) {
    outcome.attempt([&] { io::PosixFile::Lock(file.posix(), 0, 1, !file.posix().is_readable()); });
  }
  outcome.agree_on(file.group(), is_atomic ? 1 : 0, "flag");
  file.is_atomic = is_atomic;
}

void sync_file(File& file) {
  Outcome outcome = file.new_outcome();
  outcome.attempt([&] { file.posix().sync(); });
  outcome.agree(file.group());
}

void set_hints(File& file, MPI_Info info) {
  Outcome outcome = file.new_outcome();
  file.take_hints(info, outcome);
  outcome.agree(file.group());
}

HandlerOwner& owner_of_handler(MPI_File file) {
  return file == MPI_FILE_NULL ? default_file() : file_of(file);
}

}  // namespace

ISOMER_MPI_CALL(File_open,
                (MPI_Comm comm, const char* name, int mode, MPI_Info info, MPI_File* file),
                MPI_FILE_NULL, {
                  MPI_File& opened = required(file, "fh") = MPI_FILE_NULL;
                  opened = give_handle(*File::open(intracommunicator_of(comm), name, mode, info));
                })

ISOMER_MPI_CALL(File_close, (MPI_File * file), MPI_FILE_NULL, { close_file(required(file, "fh")); })

ISOMER_MPI_CALL(File_delete, (const char* name, MPI_Info info), MPI_FILE_NULL, {
  check_hints(info);
  io::remove_file(io::path_named(&required(name, "filename")));
})

ISOMER_MPI_CALL(File_set_size, (MPI_File file, MPI_Offset size), file,
                { change_size(file_of(file), size, &io::PosixFile::resize); })

ISOMER_MPI_CALL(File_preallocate, (MPI_File file, MPI_Offset size), file,
                { change_size(file_of(file), size, &io::PosixFile::preallocate); })

ISOMER_MPI_CALL(File_get_size, (MPI_File file, MPI_Offset* size), file,
                { required(size, "size") = file_of(file).posix().size(); })

ISOMER_MPI_CALL(File_sync, (MPI_File file), file, { sync_file(file_of(file)); })

ISOMER_MPI_CALL(File_set_atomicity, (MPI_File file, int flag), file,
                { set_atomicity(file_of(file), flag != 0); })

ISOMER_MPI_CALL(File_get_atomicity, (MPI_File file, int* flag), file,
                { required(flag, "flag") = file_of(file).is_atomic ? 1 : 0; })

ISOMER_MPI_CALL(File_get_amode, (MPI_File file, int* mode), file,
                { required(mode, "amode") = file_of(file).mode(); })

ISOMER_MPI_CALL(File_get_group, (MPI_File file, MPI_Group* group), file, {
  MPI_Group& given = required(group, "group");
  given = give_group(file_of(file).group().ranks(), file_of(file).session());
})

ISOMER_MPI_CALL(File_set_info, (MPI_File file, MPI_Info info), file,
                { set_hints(file_of(file), info); })

ISOMER_MPI_CALL(File_get_info, (MPI_File file, MPI_Info* info), file, {
  MPI_Info& given = required(info, "info_used");
  given = give_info(file_of(file).hints_in_use());
})

ISOMER_MPI_CALL(File_create_errhandler,
                (MPI_File_errhandler_function * function, MPI_Errhandler* handler), no_handle, {
                  give_new_handler(reinterpret_cast<HandlerFunction*>(function),
                                   "file_errhandler_fn", File::kind, handler);
                })

ISOMER_MPI_CALL(File_set_errhandler, (MPI_File file, MPI_Errhandler handler), file,
                { owner_of_handler(file).set_error_handler(error_handler_of(handler)); })

ISOMER_MPI_CALL(File_get_errhandler, (MPI_File file, MPI_Errhandler* handler), file, {
  MPI_Errhandler& given = required(handler, "errhandler");
  given = give_handle(*owner_of_handler(file).error_handler());
})

ISOMER_MPI_CALL(File_call_errhandler, (MPI_File file, int code), file, {
  owner_of_handler(file).raise(code, "MPI_File_call_errhandler", describe_raised(code));
})

}  // namespace isomer::mpi
