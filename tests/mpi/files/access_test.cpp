// Pointers, sizes, hints and representations of files.
#include <algorithm>

#include "mpi/files/shared_file.hpp"

namespace mpi_test {
namespace {

using Files = WorldWithFile;

std::string hint_of(MPI_File file, const char* key) {
  MPI_Info info = MPI_INFO_NULL;
  MPI_File_get_info(file, &info);
  std::array<char, MPI_MAX_INFO_VAL> value{};
  int length = value.size();
  int found = 0;
  MPI_Info_get_string(info, key, &length, value.data(), &found);
  MPI_Info_free(&info);
  return value.data();
}

TEST_F(Files, KeepAPointerForEachRank) {
  file.fill(letters() + letters() + "a");
  ASSERT_TRUE(succeeds(file.open(MPI_MODE_RDONLY)));
  file.view_in_turns(rank, size);
  char got = 0;
  MPI_File_read_all(file.handle, &got, 1, MPI_CHAR, &status);
  EXPECT_EQ(got, letter());
  MPI_Offset offset = -1;
  MPI_File_get_position(file.handle, &offset);
  EXPECT_EQ(offset, 1);
  MPI_File_get_byte_offset(file.handle, offset, &offset);
  EXPECT_EQ(offset, size + rank);
  MPI_File_seek(file.handle, -1, MPI_SEEK_END);
  MPI_File_get_position(file.handle, &offset);
  EXPECT_EQ(offset, rank == 0 ? 2 : 1);
}

TEST_F(Files, GiveEachAppendThroughTheSharedPointerItsOwnPlace) {
  file.fill("old");
  ASSERT_TRUE(succeeds(file.open(MPI_MODE_WRONLY | MPI_MODE_APPEND)));
  const char own = letter();
  for (int time = 0; time < 50; ++time)
    MPI_File_write_shared(file.handle, &own, 1, MPI_CHAR, &status);
  std::string contents = file.contents();
  std::sort(contents.begin() + 3, contents.end());
  EXPECT_EQ(contents, "old" + letters(50));
  const std::filesystem::directory_iterator beside(std::filesystem::path(file.path).parent_path());
  EXPECT_EQ(std::distance(beside, {}), 1);
}

TEST_F(Files, TakeOrderedTransfersByRank) {
  ASSERT_TRUE(succeeds(file.open()));
  std::string own(3, letter());
  for (int time = 0; time < 2; ++time)
    MPI_File_write_ordered(file.handle, own.data(), 3, MPI_CHAR, &status);
  EXPECT_EQ(file.contents(), letters(3) + letters(3));
  MPI_File_seek_shared(file.handle, -3L * size, MPI_SEEK_CUR);
  std::string got(3, '-');
  MPI_File_read_ordered_begin(file.handle, got.data(), 3, MPI_CHAR);
  MPI_File_read_ordered_end(file.handle, got.data(), &status);
  EXPECT_EQ(got, own);
  EXPECT_EQ(count_of(MPI_CHAR), 3);
}

TEST_F(Files, AreWrittenWhileTheProgramStaysOutOfTheLibrary) {
  ASSERT_TRUE(succeeds(file.open()));
  const char own = letter();
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_File_iwrite_at_all(file.handle, rank, &own, 1, MPI_CHAR, &request);
  while (testing_support::read_file(file.path) != letters()) sched_yield();
  EXPECT_TRUE(succeeds(MPI_Wait(&request, &status)));
  EXPECT_EQ(count_of(MPI_CHAR), 1);
}

TEST_F(Files, NeverMixTwoWritesInAtomicMode) {
  ASSERT_TRUE(succeeds(file.open()));
  ASSERT_TRUE(succeeds(MPI_File_set_atomicity(file.handle, 1)));
  file.view_in_turns(0, 5000);
  const std::string own(40, letter());
  for (int time = 0; time < 20; ++time) {
    MPI_File_write_at(file.handle, 0, own.data(), 40, MPI_CHAR, &status);
    std::string got(40, '-');
    MPI_File_read_at(file.handle, 0, got.data(), 40, MPI_CHAR, &status);
    EXPECT_EQ(got, std::string(40, got[0]));
  }
}

TEST_F(Files, TakeOffsetsAboveFourGibibytes) {
  ASSERT_TRUE(succeeds(file.open(MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE)));
  file.view_in_turns(rank, size);
  constexpr MPI_Offset far = 5LL << 30;
  const std::string own(4, letter());
  std::string got(8, '-');
  MPI_File_write_at_all(file.handle, far, own.data(), 4, MPI_CHAR, &status);
  MPI_File_read_at_all(file.handle, far, got.data(), 8, MPI_CHAR, &status);
  EXPECT_EQ(got, own + "----");
  EXPECT_EQ(std::filesystem::file_size(file.path), (far + 4) * size);
  EXPECT_TRUE(succeeds(MPI_File_close(&file.handle)));
  EXPECT_FALSE(std::filesystem::exists(file.path));
}

TEST_F(Files, ShrinkOnlyWhenTheirSizeIsSet) {
  file.fill("0123456789");
  ASSERT_TRUE(succeeds(file.open()));
  MPI_File_preallocate(file.handle, 4);
  EXPECT_EQ(file.contents(), "0123456789");
  MPI_File_set_size(file.handle, 2);
  MPI_File_preallocate(file.handle, 3);
  EXPECT_EQ(file.contents(), std::string("01\0", 3));
}

TEST_F(Files, HaveTheNamesThatAreGivenButForAFileSystemsPrefix) {
  const std::string name = file.path + " 12:30: a.b";
  file.path = "ufs:" + name;
  ASSERT_TRUE(succeeds(file.open()));
  EXPECT_TRUE(std::filesystem::exists(name));
}

TEST_F(Files, SayWhichHintsCount) {
  ASSERT_TRUE(succeeds(file.open(
      MPI_MODE_CREATE | MPI_MODE_RDWR,
      {{"striping_unit", "1000"}, {"cb_buffer_size", "2500"}, {"striping_factor", "4"}})));
  EXPECT_EQ(hint_of(file.handle, "cb_buffer_size"), "2000");
  EXPECT_EQ(hint_of(file.handle, "isomer_ignored_hints"), "striping_factor");
}

TEST_F(Files, HoldExternal32InItsOwnSizesAndOrder) {
  ASSERT_TRUE(succeeds(file.open()));
  MPI_Datatype turn = MPI_DATATYPE_NULL;
  MPI_Type_vector(2, 1, size, MPI_LONG, &turn);
  MPI_Type_commit(&turn);
  ASSERT_TRUE(succeeds(
      MPI_File_set_view(file.handle, 4L * rank, MPI_LONG, turn, "external32", MPI_INFO_NULL)));
  MPI_Type_free(&turn);
  const std::array<long, 2> own{0x31323300L + letter(), -2};
  MPI_File_write_all(file.handle, own.data(), 2, MPI_LONG, &status);
  const std::string contents = file.contents();
  EXPECT_EQ(contents.substr(4L * rank, 4), std::string("123") + letter());
  EXPECT_EQ(contents.substr(4L * (size + rank), 4), "\xff\xff\xff\xfe");
  std::array<long, 2> got{};
  MPI_File_read_at(file.handle, 0, got.data(), 2, MPI_LONG, &status);
  EXPECT_EQ(got, own);
  EXPECT_EQ(count_of(MPI_LONG), 2);
}

TEST_F(Files, ConvertAsMuchOfAnElementAsTheyHold) {
  file.fill("11112222333");
  ASSERT_TRUE(succeeds(file.open(MPI_MODE_RDONLY)));
  MPI_File_set_view(file.handle, 0, MPI_LONG, MPI_LONG, "external32", MPI_INFO_NULL);
  MPI_Datatype spaced = MPI_DATATYPE_NULL;
  MPI_Type_vector(3, 1, 2, MPI_LONG, &spaced);
  MPI_Type_commit(&spaced);
  std::array<long, 5> got{};
  MPI_File_read(file.handle, got.data(), 1, spaced, &status);
  EXPECT_THAT(got, testing::ElementsAre(0x31313131, 0, 0x32323232, 0, 0));
  int elements = -1;
  MPI_Get_elements(&status, spaced, &elements);
  EXPECT_EQ(elements, 2);
  MPI_Type_free(&spaced);
}

TEST_F(Files, HoldARegisteredRepresentation) {
  const auto read = [](void* own, MPI_Datatype type, int count, void* stored, MPI_Offset first,
                       void*) {
    std::copy_n(static_cast<char*>(stored), count, static_cast<int*>(own) + first);
    return MPI_Type_size(type, &count);
  };
  const auto write = [](void* own, MPI_Datatype, int count, void* stored, MPI_Offset first, void*) {
    std::copy_n(static_cast<int*>(own) + first, count, static_cast<char*>(stored));
    return int{MPI_SUCCESS};
  };
  const auto extent = [](MPI_Datatype, MPI_Aint* bytes, void*) {
    *bytes = 1;
    return int{MPI_SUCCESS};
  };
  ASSERT_TRUE(succeeds(MPI_Register_datarep("narrow", read, write, extent, nullptr)));
  EXPECT_TRUE(fails(MPI_Register_datarep("narrow", read, write, extent, nullptr),
                    MPI_ERR_DUP_DATAREP, "narrow"));
  ASSERT_TRUE(succeeds(file.open()));
  ASSERT_TRUE(
      succeeds(MPI_File_set_view(file.handle, 0, MPI_INT, MPI_INT, "narrow", MPI_INFO_NULL)));
  const std::array<int, 2> own{letter(), letter()};
  MPI_File_write_ordered(file.handle, own.data(), 2, MPI_INT, &status);
  EXPECT_EQ(file.contents(), letters(2));
  std::array<int, 2> got{};
  MPI_Datatype pair = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(2, MPI_INT, &pair);
  MPI_Type_commit(&pair);
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_File_iread_at(file.handle, 2L * rank, got.data(), 1, pair, &request);
  MPI_Type_free(&pair);
  EXPECT_TRUE(succeeds(MPI_Wait(&request, &status)));
  EXPECT_EQ(got, own);
}

}  // namespace
}  // namespace mpi_test
