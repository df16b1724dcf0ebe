// What goes wrong with files: each fault has its class and its reason, on every rank.
#include <sys/resource.h>

#include <csignal>

#include "mpi/files/shared_file.hpp"
#include "support/checked.hpp"

namespace mpi_test {
namespace {

using FileFaults = WorldWithFile;

TEST_F(FileFaults, OfOpeningGiveTheSystemsReason) {
  EXPECT_TRUE(fails(file.open(MPI_MODE_RDONLY), MPI_ERR_NO_SUCH_FILE, "No such file"));
  EXPECT_TRUE(
      fails(MPI_File_delete(file.path.c_str(), MPI_INFO_NULL), MPI_ERR_NO_SUCH_FILE, "/data'"));
  EXPECT_TRUE(
      fails(file.open(MPI_MODE_RDONLY | MPI_MODE_CREATE), MPI_ERR_AMODE, "MPI_MODE_CREATE"));
  file.fill("kept");
  EXPECT_TRUE(fails(file.open(MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_RDWR), MPI_ERR_FILE_EXISTS,
                    "File exists"));
  EXPECT_EQ(file.contents(), "kept");
  if (rank == last) file.path += "/below";
  EXPECT_TRUE(fails(file.open(MPI_MODE_RDONLY), MPI_ERR_BAD_FILE, "Not a directory"));
  EXPECT_EQ(file.handle, MPI_FILE_NULL);
}

TEST_F(FileFaults, OfAFullDiskReachEveryRank) {
  file.path = "/dev/full";
  ASSERT_TRUE(succeeds(file.open(MPI_MODE_WRONLY)));
  file.view_in_turns(rank, size);
  const auto finds_it_full = [](int code) {
    return fails(code, MPI_ERR_NO_SPACE, "No space left");
  };
  EXPECT_TRUE(finds_it_full(MPI_File_write(file.handle, "abc", 3, MPI_CHAR, &status)));
  EXPECT_TRUE(finds_it_full(MPI_File_write_all(file.handle, "abc", 3, MPI_CHAR, &status)));
  const int of_last_alone = rank == last ? 3 : 0;
  EXPECT_TRUE(
      finds_it_full(MPI_File_write_all(file.handle, "abc", of_last_alone, MPI_CHAR, &status)));
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_File_iwrite_all(file.handle, "abc", of_last_alone, MPI_CHAR, &request);
  EXPECT_TRUE(finds_it_full(MPI_Wait(&request, &status)));
}

TEST_F(FileFaults, OfAWriteWhoseRequestWasFreedComeAtClose) {
  file.path = "/dev/full";
  for (const bool waits : {true, false}) {
    ASSERT_TRUE(succeeds(file.open(MPI_MODE_WRONLY)));
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_File_iwrite(file.handle, "abc", rank == last ? 3 : 0, MPI_CHAR, &request);
    waits ? MPI_Wait(&request, &status) : MPI_Request_free(&request);
    EXPECT_EQ(MPI_File_close(&file.handle), waits ? MPI_SUCCESS : MPI_ERR_IO);
  }
}

TEST_F(FileFaults, OfAWriteThatStopsShortAreNoSuccess) {
  ASSERT_TRUE(succeeds(file.open()));
  constexpr MPI_Offset limit = 1LL << 40;
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit lowered{limit, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &lowered);
  const int code =
      MPI_File_write_at_all(file.handle, limit - 2, "abcd", rank == 0 ? 4 : 0, MPI_CHAR, &status);
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  EXPECT_TRUE(fails(code, MPI_ERR_IO, "File too large"));
}

TEST_F(FileFaults, InOneRanksArgumentsHoldNobodyUp) {
  ASSERT_TRUE(succeeds(file.open()));
  file.view_in_turns(rank, size);
  const int count = rank == last ? -1 : 3;
  EXPECT_TRUE(fails(MPI_File_write_all(file.handle, "abc", count, MPI_CHAR, &status), MPI_ERR_COUNT,
                    rank == last ? "-1" : "failed on"));
  MPI_Request request = MPI_REQUEST_NULL;
  const int code = MPI_File_iwrite_all(file.handle, "abc", count, MPI_CHAR, &request);
  EXPECT_TRUE(fails(rank == last ? code : MPI_Wait(&request, &status), MPI_ERR_COUNT, ""));
  EXPECT_TRUE(fails(MPI_File_set_view(file.handle, 0, MPI_INT, MPI_INT,
                                      rank == last ? "odd" : "native", MPI_INFO_NULL),
                    MPI_ERR_UNSUPPORTED_DATAREP, ""));
  if (size > 1) {
    EXPECT_TRUE(fails(MPI_File_set_size(file.handle, rank), MPI_ERR_NOT_SAME, "size is 0"));
  }
}

TEST_F(FileFaults, OfUseAreRefusedByName) {
  file.fill("kept");
  ASSERT_TRUE(succeeds(file.open(MPI_MODE_RDONLY)));
  char got = 0;
  EXPECT_TRUE(
      fails(MPI_File_write(file.handle, "x", 1, MPI_CHAR, &status), MPI_ERR_READ_ONLY, "/data'"));
  EXPECT_TRUE(
      fails(MPI_File_read_at(file.handle, -7, &got, 1, MPI_CHAR, &status), MPI_ERR_ARG, "-7"));
  EXPECT_TRUE(
      fails(MPI_File_read_all_end(file.handle, &got, &status), MPI_ERR_IO, "read_all_begin"));
  EXPECT_TRUE(fails(MPI_File_sync(MPI_FILE_NULL), MPI_ERR_FILE, "MPI_FILE_NULL"));
  EXPECT_EQ(file.contents(), "kept");
}

TEST_F(FileFaults, InTheOrderOfAFiletypeAreRefused) {
  ASSERT_TRUE(succeeds(file.open()));
  const auto view = [&](std::array<int, 2> places) {
    MPI_Datatype type = MPI_DATATYPE_NULL;
    MPI_Type_create_indexed_block(2, 2, places.data(), MPI_INT, &type);
    MPI_Type_commit(&type);
    const int code = MPI_File_set_view(file.handle, 64, MPI_INT, type, "native", MPI_INFO_NULL);
    MPI_Type_free(&type);
    return code;
  };
  EXPECT_TRUE(fails(view({-2, 2}), MPI_ERR_IO, "negative displacement -8"));
  EXPECT_TRUE(fails(view({3, 0}), MPI_ERR_IO, "less than the one before"));
  EXPECT_TRUE(fails(view({0, 1}), MPI_ERR_IO, "overlaps"));
}

int calls = 0;

void count_and_replace(MPI_File*, int* code, ...) {
  ++calls;
  *code = MPI_ERR_OTHER;
}

TEST_F(FileFaults, GoToTheHandlerThatTheNullFileHadAtOpening) {
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  MPI_File_create_errhandler(count_and_replace, &handler);
  MPI_File_set_errhandler(MPI_FILE_NULL, handler);
  MPI_Errhandler_free(&handler);
  EXPECT_EQ(file.open(MPI_MODE_RDONLY), MPI_ERR_OTHER);
  EXPECT_EQ(calls, 1);
  EXPECT_TRUE(succeeds(file.open()));
  MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_RETURN);
  MPI_File_seek(file.handle, -1, MPI_SEEK_SET);
  EXPECT_EQ(calls, 2);
}

using LenientViews = WorldWithFile;

TEST_F(LenientViews, TakeRepresentationsInCapitals) {
  SKIP_UNDER_CHECKS("that ends the job");
  file.open();
  for (const auto& [name, bytes] : {std::pair{"NATIVE", 8}, {"EXTERNAL32", 4}}) {
    EXPECT_TRUE(succeeds(MPI_File_set_view(file.handle, 0, MPI_INT, MPI_INT, name, MPI_INFO_NULL)));
    MPI_Aint extent = 0;
    MPI_File_get_type_extent(file.handle, MPI_LONG, &extent);
    EXPECT_EQ(extent, bytes);
  }
}

}  // namespace
}  // namespace mpi_test
