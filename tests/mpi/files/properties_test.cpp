// What an open file says of itself.
#include <algorithm>

#include "mpi/files/shared_file.hpp"

namespace mpi_test {
namespace {

class FileProperties : public WorldWithFile {
 protected:
  void SetUp() override { ASSERT_TRUE(succeeds(file.open())); }
};

TEST_F(FileProperties, ModeGroupSizeAndAtomicity) {
  int answer = -1;
  MPI_File_get_amode(file.handle, &answer);
  EXPECT_EQ(answer, MPI_MODE_CREATE | MPI_MODE_RDWR);

  std::array<MPI_Group, 2> groups{MPI_GROUP_NULL, MPI_GROUP_NULL};
  MPI_File_get_group(file.handle, groups.data());
  MPI_Comm_group(MPI_COMM_WORLD, &groups[1]);
  MPI_Group_compare(groups[0], groups[1], &answer);
  EXPECT_EQ(answer, MPI_IDENT);
  for (MPI_Group& group : groups) MPI_Group_free(&group);

  file.fill("seven..");
  MPI_Offset bytes = -1;
  MPI_File_get_size(file.handle, &bytes);
  EXPECT_EQ(bytes, 7);

  MPI_File_get_atomicity(file.handle, &answer);
  EXPECT_EQ(answer, 0);
  MPI_File_set_atomicity(file.handle, 1);
  MPI_File_get_atomicity(file.handle, &answer);
  EXPECT_EQ(answer, 1);
}

TEST_F(FileProperties, AHintChanges) {
  MPI_Info info = MPI_INFO_NULL;
  MPI_Info_create(&info);
  MPI_Info_set(info, "cb_buffer_size", "131072");
  EXPECT_TRUE(succeeds(MPI_File_set_info(file.handle, info)));
  MPI_Info_free(&info);
  MPI_File_get_info(file.handle, &info);
  std::array<char, 16> value{};
  int found = 0;
  MPI_Info_get(info, "cb_buffer_size", 15, value.data(), &found);
  EXPECT_STREQ(value.data(), "131072");
  MPI_Info_free(&info);
}

TEST_F(FileProperties, TheViewAndTheExtentsInIt) {
  MPI_File_set_view(file.handle, 12, MPI_INT, MPI_2INT, "external32", MPI_INFO_NULL);
  MPI_Offset displacement = -1;
  MPI_Datatype element = MPI_DATATYPE_NULL;
  MPI_Datatype pattern = MPI_DATATYPE_NULL;
  std::array<char, MPI_MAX_DATAREP_STRING> representation{};
  MPI_File_get_view(file.handle, &displacement, &element, &pattern, representation.data());
  EXPECT_EQ(displacement, 12);
  EXPECT_EQ(element, MPI_INT);
  EXPECT_EQ(pattern, MPI_2INT);
  EXPECT_STREQ(representation.data(), "external32");
  MPI_Aint extent = -1;
  MPI_Count large_extent = -1;
  MPI_File_get_type_extent(file.handle, MPI_LONG, &extent);
  MPI_File_get_type_extent_c(file.handle, MPI_LONG, &large_extent);
  EXPECT_EQ(extent, 4);
  EXPECT_EQ(large_extent, 4);
}

TEST_F(FileProperties, ARepresentationWithLargeCountsConverts) {
  const auto read = [](void* own, MPI_Datatype, MPI_Count count, void* stored, MPI_Offset first,
                       void*) {
    std::copy_n(static_cast<char*>(stored), count, static_cast<int*>(own) + first);
    return int{MPI_SUCCESS};
  };
  const auto write = [](void* own, MPI_Datatype, MPI_Count count, void* stored, MPI_Offset first,
                        void*) {
    std::copy_n(static_cast<int*>(own) + first, count, static_cast<char*>(stored));
    return int{MPI_SUCCESS};
  };
  const auto extent = [](MPI_Datatype, MPI_Aint* bytes, void*) {
    *bytes = 1;
    return int{MPI_SUCCESS};
  };
  ASSERT_TRUE(succeeds(MPI_Register_datarep_c("letters", read, write, extent, nullptr)));
  MPI_File_set_view(file.handle, 2L * rank, MPI_INT, MPI_INT, "letters", MPI_INFO_NULL);
  const std::array<int, 2> own{letter(), letter()};
  MPI_File_write_at(file.handle, 0, own.data(), 2, MPI_INT, &status);
  EXPECT_EQ(file.contents(), letters(2));
  std::array<int, 2> got{};
  MPI_File_read_at(file.handle, 0, got.data(), 2, MPI_INT, &status);
  EXPECT_EQ(got, own);
}

std::pair<MPI_File, int> last_file_error;

void note_file_error(MPI_File* which, int* code, ...) { last_file_error = {*which, *code}; }

TEST_F(FileProperties, ItsErrorHandlerIsGivenBackAndCalled) {
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  MPI_File_get_errhandler(file.handle, &handler);
  EXPECT_EQ(handler, MPI_ERRORS_RETURN);
  MPI_File_create_errhandler(note_file_error, &handler);
  MPI_File_set_errhandler(file.handle, handler);
  MPI_Errhandler_free(&handler);
  EXPECT_TRUE(succeeds(MPI_File_call_errhandler(file.handle, MPI_ERR_IO)));
  EXPECT_EQ(last_file_error, std::pair(file.handle, int{MPI_ERR_IO}));
}

}  // namespace
}  // namespace mpi_test
