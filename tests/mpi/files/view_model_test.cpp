// Random views, in every form of transfer, against the bytes that their typemaps name.
#include <rapidcheck/gtest.h>

#include "mpi/datatypes/typemap_model.hpp"
#include "mpi/files/shared_file.hpp"

namespace mpi_test {
namespace {

/// Every rank draws every rank's part, so all know what the file must hold.
struct Part {
  MPI_Offset displacement;
  MPI_Datatype filetype;
  int first;
  std::vector<std::size_t> places;  // in the file, of the bytes that are transferred
};

Part draw_part(RandomTypes& types, bool must_ascend) {
  for (;;) {
    RandomTypes::Made made = types.make(RandomTypes::from(1, 3));
    const auto& entries = made.model.entries;
    if (entries.empty() || made.model.extent() <= 0 || entries[0].place < 0) continue;
    const auto is_out_of_order = [&](auto one, auto next) {
      return next.place < one.place + (must_ascend ? one.size : 0);
    };
    if (std::ranges::adjacent_find(entries, is_out_of_order) != entries.end()) continue;
    Part part{RandomTypes::from(0, 40), made.type, RandomTypes::from(0, 30), {}};
    const auto wanted = static_cast<std::size_t>(part.first) + RandomTypes::from(0, 400);
    for (MPI_Aint tile = part.displacement; part.places.size() < wanted;
         tile += made.model.extent()) {
      for (const auto& entry : made.model.entries) {
        for (int byte = 0; byte < entry.size; ++byte)
          part.places.push_back(tile + entry.place + byte);
      }
    }
    part.places.resize(wanted);
    if (must_ascend &&
        std::ranges::adjacent_find(part.places, std::greater_equal()) != part.places.end())
      continue;
    part.places.erase(part.places.begin(), part.places.begin() + part.first);
    MPI_Type_commit(&part.filetype);
    return part;
  }
}

enum Form { alone, together, started_alone, started_together, split, forms };

/// The bytes lie in every other place of the buffer if `type` says so.
int transfer(bool writes, int form, MPI_File file, const Part& part, char* data, MPI_Datatype type,
             MPI_Status* status) {
  const int count = static_cast<int>(part.places.size());
  const auto either = [&](auto write, auto read, auto... last) {
    return writes ? write(file, part.first, data, count, type, last...)
                  : read(file, part.first, data, count, type, last...);
  };
  MPI_Request request = MPI_REQUEST_NULL;
  switch (form) {
    case alone: return either(MPI_File_write_at, MPI_File_read_at, status);
    case together: return either(MPI_File_write_at_all, MPI_File_read_at_all, status);
    case started_alone: either(MPI_File_iwrite_at, MPI_File_iread_at, &request); break;
    case started_together: either(MPI_File_iwrite_at_all, MPI_File_iread_at_all, &request); break;
    default:
      either(MPI_File_write_at_all_begin, MPI_File_read_at_all_begin);
      return writes ? MPI_File_write_at_all_end(file, data, status)
                    : MPI_File_read_at_all_end(file, data, status);
  }
  return MPI_Wait(&request, status);
}

/// Ranks that write one place write the same to it.
char byte_for(std::size_t place) { return static_cast<char>('A' + place % 53); }

class RandomViews : public World {
 protected:
  RandomViews() {
    MPI_Type_create_resized(MPI_BYTE, 0, 2, &every_other);
    MPI_Type_commit(&every_other);
  }
  ~RandomViews() override { MPI_Type_free(&every_other); }

  std::vector<Part> draw_parts(bool must_ascend) {
    std::vector<Part> parts(size);
    for (Part& part : parts) part = draw_part(types, must_ascend);
    return parts;
  }

  /// Domains and sieves of a few bytes, so that a transfer takes many rounds.
  void open_with_view(int mode, const Part& part) {
    const auto number = [](int most) { return std::to_string(RandomTypes::from(1, most)); };
    const auto way = [] { return RandomTypes::from(0, 1) == 0 ? "enable" : "automatic"; };
    EXPECT_TRUE(succeeds(file.open(mode, {{"striping_unit", "8"},
                                          {"cb_buffer_size", number(600)},
                                          {"cb_nodes", number(3)},
                                          {"ind_rd_buffer_size", number(600)},
                                          {"romio_cb_read", way()},
                                          {"romio_cb_write", way()},
                                          {"romio_ds_write", way()}})));
    EXPECT_TRUE(succeeds(MPI_File_set_view(file.handle, part.displacement, MPI_BYTE, part.filetype,
                                           "native", MPI_INFO_NULL)));
  }

  MPI_Datatype every_other = MPI_DATATYPE_NULL;
  RandomTypes types;
  SharedFile file;
};

RC_GTEST_FIXTURE_PROP(RandomViews, WriteTheirOwnBytesAndNoOthers, ()) {
  const std::vector<Part> parts = draw_parts(true);
  std::string expected(RandomTypes::from(0, 2000), '.');
  file.fill(expected);
  open_with_view(MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, parts[rank]);
  const std::size_t step = RandomTypes::from(1, 2);
  std::string data;
  for (const std::size_t place : parts[rank].places) data.append(step, byte_for(place));
  EXPECT_TRUE(
      succeeds(transfer(true, RandomTypes::from(0, forms - 1), file.handle, parts[rank],
                        data.data(), step == 1 ? MPI_BYTE : every_other, MPI_STATUS_IGNORE)));
  for (const Part& part : parts) {
    for (const std::size_t place : part.places) {
      expected.resize(std::max(expected.size(), place + 1));
      expected[place] = byte_for(place);
    }
  }
  EXPECT_EQ(file.contents(), expected);
}

RC_GTEST_FIXTURE_PROP(RandomViews, ReadTheirBytesUpToTheEndOfTheFile, ()) {
  const bool is_cut_short = RandomTypes::from(0, 1) == 0;
  const std::vector<Part> parts = draw_parts(is_cut_short);
  std::string contents;
  for (const Part& part : parts) {
    for (const std::size_t place : part.places) {
      while (contents.size() <= place) contents += byte_for(contents.size());
    }
  }
  if (is_cut_short) contents.resize(RandomTypes::from(0, static_cast<int>(contents.size())));
  file.fill(contents);
  const Part& own = parts[rank];
  open_with_view(MPI_MODE_RDONLY, own);
  const std::size_t step = RandomTypes::from(1, 2);
  std::string data(own.places.size() * step, '-');
  std::string expected = data;
  std::size_t present = 0;
  for (; present < own.places.size() && own.places[present] < contents.size(); ++present)
    expected[present * step] = byte_for(own.places[present]);
  MPI_Status status{};
  EXPECT_TRUE(succeeds(transfer(false, RandomTypes::from(0, forms - 1), file.handle, own,
                                data.data(), step == 1 ? MPI_BYTE : every_other, &status)));
  int count = -1;
  MPI_Get_count(&status, MPI_BYTE, &count);
  EXPECT_EQ(count, present);
  EXPECT_EQ(data, expected);
}

}  // namespace
}  // namespace mpi_test
