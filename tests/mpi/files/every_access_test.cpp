// Each way to write and to read, by its name for int and by its name for MPI_Count.
#include "mpi/files/shared_file.hpp"

/// Whichever of the two names the test's parameter asks for.
#define EITHER(name, ...) \
  EXPECT_TRUE(            \
      succeeds(GetParam() ? MPI_File_##name##_c(__VA_ARGS__) : MPI_File_##name(__VA_ARGS__)))

namespace mpi_test {
namespace {

class EveryAccess : public WorldWithFile, public testing::WithParamInterface<bool> {
 protected:
  void SetUp() override {
    ASSERT_TRUE(succeeds(file.open()));
    handle = file.handle;
  }

  void expect_two_moved() {
    if (request != MPI_REQUEST_NULL) MPI_Wait(&request, &status);
    EXPECT_EQ(count_of(MPI_CHAR), 2);
    status = {};
  }

  void expect_read(const std::string& expected) {
    expect_two_moved();
    EXPECT_EQ(std::exchange(got, "??"), expected);
  }

  /// What a rank writes in one step is its letter and the digit of the step.
  const char* piece(int step) { return (out = own(step)).data(); }
  std::string own(int step) const { return {letter(), static_cast<char>('0' + step)}; }

  /// The file, if the ranks' pieces of one step lie together or if the pieces of one rank do.
  std::string pieces(int steps, bool is_by_step) const {
    std::string all;
    for (int index = 0; index < steps * size; ++index) {
      all += static_cast<char>('a' + (is_by_step ? index % size : index / steps));
      all += static_cast<char>('0' + (is_by_step ? index / size : index % steps));
    }
    return all;
  }

  MPI_File handle = MPI_FILE_NULL;
  MPI_Request request = MPI_REQUEST_NULL;
  std::string out;
  std::string got = "??";
};

INSTANTIATE_TEST_SUITE_P(, EveryAccess, testing::Bool());

TEST_P(EveryAccess, AtAnOffset) {
  const MPI_Offset at = 10L * rank;
  EITHER(write_at, handle, at + 8, piece(4), 2, MPI_CHAR, &status);
  expect_two_moved();
  EITHER(write_at_all, handle, at + 6, piece(3), 2, MPI_CHAR, &status);
  expect_two_moved();
  EITHER(iwrite_at, handle, at + 4, piece(2), 2, MPI_CHAR, &request);
  expect_two_moved();
  EITHER(iwrite_at_all, handle, at + 2, piece(1), 2, MPI_CHAR, &request);
  expect_two_moved();
  EITHER(write_at_all_begin, handle, at, piece(0), 2, MPI_CHAR);
  MPI_File_write_at_all_end(handle, out.data(), &status);
  expect_two_moved();
  EXPECT_EQ(file.contents(), pieces(5, false));

  EITHER(read_at, handle, at + 8, got.data(), 2, MPI_CHAR, &status);
  expect_read(own(4));
  EITHER(read_at_all, handle, at + 6, got.data(), 2, MPI_CHAR, &status);
  expect_read(own(3));
  EITHER(iread_at, handle, at + 4, got.data(), 2, MPI_CHAR, &request);
  expect_read(own(2));
  EITHER(iread_at_all, handle, at + 2, got.data(), 2, MPI_CHAR, &request);
  expect_read(own(1));
  EITHER(read_at_all_begin, handle, at, got.data(), 2, MPI_CHAR);
  MPI_File_read_at_all_end(handle, got.data(), &status);
  expect_read(own(0));
}

TEST_P(EveryAccess, AtItsOwnPointer) {
  MPI_File_seek(handle, 10L * rank, MPI_SEEK_SET);
  EITHER(write, handle, piece(0), 2, MPI_CHAR, &status);
  expect_two_moved();
  EITHER(write_all, handle, piece(1), 2, MPI_CHAR, &status);
  expect_two_moved();
  EITHER(iwrite, handle, piece(2), 2, MPI_CHAR, &request);
  expect_two_moved();
  EITHER(iwrite_all, handle, piece(3), 2, MPI_CHAR, &request);
  expect_two_moved();
  EITHER(write_all_begin, handle, piece(4), 2, MPI_CHAR);
  MPI_File_write_all_end(handle, out.data(), &status);
  expect_two_moved();
  EXPECT_EQ(file.contents(), pieces(5, false));

  MPI_File_seek(handle, -10, MPI_SEEK_CUR);
  EITHER(read, handle, got.data(), 2, MPI_CHAR, &status);
  expect_read(own(0));
  EITHER(read_all, handle, got.data(), 2, MPI_CHAR, &status);
  expect_read(own(1));
  EITHER(iread, handle, got.data(), 2, MPI_CHAR, &request);
  expect_read(own(2));
  EITHER(iread_all, handle, got.data(), 2, MPI_CHAR, &request);
  expect_read(own(3));
  EITHER(read_all_begin, handle, got.data(), 2, MPI_CHAR);
  MPI_File_read_all_end(handle, got.data(), &status);
  expect_read(own(4));
}

TEST_P(EveryAccess, AtTheSharedPointerInOrder) {
  EITHER(write_ordered, handle, piece(0), 2, MPI_CHAR, &status);
  expect_two_moved();
  EITHER(write_ordered_begin, handle, piece(1), 2, MPI_CHAR);
  MPI_File_write_ordered_end(handle, out.data(), &status);
  expect_two_moved();
  EXPECT_EQ(file.contents(), pieces(2, true));
  MPI_Offset position = -1;
  MPI_File_get_position_shared(handle, &position);
  EXPECT_EQ(position, 4 * size);

  MPI_File_seek_shared(handle, 0, MPI_SEEK_SET);
  EITHER(read_ordered, handle, got.data(), 2, MPI_CHAR, &status);
  expect_read(own(0));
  EITHER(read_ordered_begin, handle, got.data(), 2, MPI_CHAR);
  MPI_File_read_ordered_end(handle, got.data(), &status);
  expect_read(own(1));
}

TEST_P(EveryAccess, AtTheSharedPointerInTurns) {
  for (int turn = 0; turn < size; ++turn, MPI_Barrier(MPI_COMM_WORLD)) {
    if (turn != rank) continue;
    EITHER(write_shared, handle, piece(0), 2, MPI_CHAR, &status);
    expect_two_moved();
    EITHER(iwrite_shared, handle, piece(1), 2, MPI_CHAR, &request);
    expect_two_moved();
  }
  EXPECT_EQ(file.contents(), pieces(2, false));

  MPI_File_seek_shared(handle, 0, MPI_SEEK_SET);
  for (int turn = 0; turn < size; ++turn, MPI_Barrier(MPI_COMM_WORLD)) {
    if (turn != rank) continue;
    EITHER(read_shared, handle, got.data(), 2, MPI_CHAR, &status);
    expect_read(own(0));
    EITHER(iread_shared, handle, got.data(), 2, MPI_CHAR, &request);
    expect_read(own(1));
  }
}

}  // namespace
}  // namespace mpi_test
