// Views, and the pointers into them.
#include "collectives/blocking.hpp"
#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/datatypes/derived.hpp"
#include "mpi/files/file.hpp"

namespace isomer::mpi {
namespace {

MPI_Offset offset_at(const FileView& view, std::size_t position) {
  if (position >= view.bytes.size())
    fail(MPI_ERR_ARG, "offset {} is not in the view", position / view.unit);
  return view.bytes.offset_of(position);
}

/// Collective. All earlier transfers have moved the shared pointer by then.
std::size_t final_shared_position(File& file) {
  collectives::barrier(file.group());
  std::size_t position = file.is_first_member() ? file.shared_pointer().advance(0) : 0;
  collectives::broadcast(file.group(), writable_bytes_of(position), 0);
  return position;
}

void set_view(File& file, MPI_Offset displacement, MPI_Datatype etype, MPI_Datatype filetype,
              const char* representation, MPI_Info info) {
  const bool is_sequential = file.has_mode(MPI_MODE_SEQUENTIAL);
  const std::size_t current = is_sequential ? final_shared_position(file) : 0;
  Outcome outcome = file.new_outcome();
  std::shared_ptr<const FileView> view;
  outcome.attempt([&] {
    file.require_no_split();
    if (is_sequential && displacement != MPI_DISPLACEMENT_CURRENT)
      fail(MPI_ERR_ARG, "displacement {} must be MPI_DISPLACEMENT_CURRENT", displacement);
    view = std::make_shared<FileView>(is_sequential ? offset_at(*file.view, current) : displacement,
                                      datatype_of(etype), datatype_of(filetype),
                                      representation_named(&required(representation, "datarep")),
                                      file.has_mode(MPI_MODE_RDONLY));
  });
  file.take_hints(info, outcome);
  outcome.agree(file.group());
  file.view = std::move(view);
  file.own_pointer = 0;
  if (file.is_first_member()) file.shared_pointer().set(0);
  collectives::barrier(file.group());
}

/// The end is the first etype that lies wholly past the file's last byte.
std::size_t sought(File& file, std::size_t current, MPI_Offset offset, int whence) {
  file.require_seekable();
  const FileView& view = *file.view;
  std::size_t base = current;
  if (whence == MPI_SEEK_SET) {
    base = 0;
  } else if (whence == MPI_SEEK_END) {
    base = view.bytes.bytes_before(file.posix().size()) + view.unit - 1;
  } else if (whence != MPI_SEEK_CUR) {
    fail(MPI_ERR_ARG, "whence {} is none of MPI_SEEK_SET, MPI_SEEK_CUR and MPI_SEEK_END", whence);
  }
  if (__builtin_add_overflow(offset, base / view.unit, &offset))
    fail(MPI_ERR_ARG, "the offset is beyond any file");
  return view.position_of(offset);
}

void seek_shared(File& file, MPI_Offset offset, int whence) {
  Outcome outcome = file.new_outcome();
  outcome.agree_on(file.group(), offset, "offset");
  if (file.is_first_member()) {
    io::SharedPointer& pointer = file.shared_pointer();
    outcome.attempt([&] { pointer.set(sought(file, pointer.advance(0), offset, whence)); });
  }
  outcome.agree_on(file.group(), whence, "whence");
}

MPI_Offset in_etypes(const File& file, std::size_t position) {
  file.require_seekable();
  return static_cast<MPI_Offset>(position / file.view->unit);
}

}  // namespace

ISOMER_MPI_CALL(File_set_view,
                (MPI_File file, MPI_Offset displacement, MPI_Datatype etype, MPI_Datatype filetype,
                 const char* representation, MPI_Info info),
                file,
                { set_view(file_of(file), displacement, etype, filetype, representation, info); })

ISOMER_MPI_CALL(File_get_view,
                (MPI_File file, MPI_Offset* displacement, MPI_Datatype* etype,
                 MPI_Datatype* filetype, char* representation),
                file, {
                  const FileView& view = *file_of(file).view;
                  write_string(view.representation.name, required(representation, "datarep"),
                               MPI_MAX_DATAREP_STRING);
                  required(displacement, "disp") = view.displacement;
                  MPI_Datatype& tile = required(filetype, "filetype");
                  MPI_Datatype& element = required(etype, "etype");
                  element = give_equal_type(*view.etype);
                  tile = give_equal_type(*view.filetype);
                })

ISOMER_MPI_CALL(File_get_type_extent, (MPI_File file, MPI_Datatype type, MPI_Aint* extent), file, {
  required(extent, "extent") =
      file_of(file).view->representation.in_file(datatype_of(type)).shape.extent;
})

ISOMER_MPI_CALL(File_get_type_extent_c, (MPI_File file, MPI_Datatype type, MPI_Count* extent), file,
                {
                  required(extent, "extent") =
                      file_of(file).view->representation.in_file(datatype_of(type)).shape.extent;
                })

ISOMER_MPI_CALL(File_get_byte_offset, (MPI_File file, MPI_Offset offset, MPI_Offset* bytes), file, {
  const FileView& view = *file_of(file).view;
  required(bytes, "disp") = offset_at(view, view.position_of(offset));
})

ISOMER_MPI_CALL(File_seek, (MPI_File file, MPI_Offset offset, int whence), file, {
  File& open = file_of(file);
  open.own_pointer = sought(open, open.own_pointer, offset, whence);
})

ISOMER_MPI_CALL(File_seek_shared, (MPI_File file, MPI_Offset offset, int whence), file,
                { seek_shared(file_of(file), offset, whence); })

ISOMER_MPI_CALL(File_get_position, (MPI_File file, MPI_Offset* offset), file, {
  required(offset, "offset") = in_etypes(file_of(file), file_of(file).own_pointer);
})

ISOMER_MPI_CALL(File_get_position_shared, (MPI_File file, MPI_Offset* offset), file, {
  File& open = file_of(file);
  required(offset, "offset") = in_etypes(open, open.shared_pointer().advance(0));
})

}  // namespace isomer::mpi
