// Jobs on the file `data` in the folder that FOLDER names. The program stands in for the system's
// calls, to give the faults that a local disk never has.
#include <mpi.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <string>

#include "support/scenarios.hpp"

namespace {

int rank = 0;
int size = 0;
MPI_File file = MPI_FILE_NULL;

std::atomic<bool> stutters{false};
std::atomic<int> error_of_transfers{0};
std::atomic<int> error_of_close{0};
std::atomic<int> written_descriptor{-1};

ssize_t transfer(long call, int descriptor, void* data, std::size_t count, off_t offset) {
  static std::atomic<int> calls{0};
  const int error = stutters && ++calls % 2 == 0 ? EINTR : error_of_transfers.load();
  if (error == 0)
    return syscall(call, descriptor, data, stutters ? std::min(count, 3UL) : count, offset);
  errno = error;
  return -1;
}

void open_in_turns() {
  const char* const folder = std::getenv("FOLDER");
  REQUIRE(folder != nullptr);
  const std::string path = std::string(folder) + "/data";
  REQUIRE(MPI_File_open(MPI_COMM_WORLD, path.c_str(), MPI_MODE_CREATE | MPI_MODE_RDWR,
                        MPI_INFO_NULL, &file) == MPI_SUCCESS);
  MPI_Datatype turn = MPI_DATATYPE_NULL;
  MPI_Type_create_resized(MPI_CHAR, 0, size, &turn);
  MPI_Type_commit(&turn);
  MPI_File_set_view(file, rank, MPI_CHAR, turn, "native", MPI_INFO_NULL);
  MPI_Type_free(&turn);
}

std::string own_letters() {
  std::string letters(100, static_cast<char>('a' + rank));
  return letters;
}

int write_all() {
  return MPI_File_write_at_all(file, 0, own_letters().data(), 100, MPI_CHAR, MPI_STATUS_IGNORE);
}

void stutter() {
  stutters = true;
  REQUIRE(write_all() == MPI_SUCCESS);
  for (const auto read : {MPI_File_read_at, MPI_File_read_at_all}) {
    std::string got(100, '-');
    REQUIRE(read(file, 0, got.data(), 100, MPI_CHAR, MPI_STATUS_IGNORE) == MPI_SUCCESS);
    REQUIRE(got == own_letters());
  }
  stutters = false;
}

void refuse() {
  error_of_transfers = EDQUOT;
  REQUIRE(write_all() == MPI_ERR_QUOTA);
  error_of_transfers = EACCES;
  std::array<char, 100> got{};
  REQUIRE(MPI_File_read_at_all(file, 0, got.data(), 100, MPI_CHAR, MPI_STATUS_IGNORE) ==
          MPI_ERR_ACCESS);
  error_of_transfers = 0;
}

void fail_at_close() {
  MPI_File_write_at(file, 0, "x", 1, MPI_CHAR, MPI_STATUS_IGNORE);
  if (rank == size - 1) error_of_close = EDQUOT;
  REQUIRE(MPI_File_close(&file) == MPI_ERR_QUOTA);
  REQUIRE(file == MPI_FILE_NULL);
}

void leave_one_out() {
  if (rank == 0) pause();
  write_all();
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" ssize_t pread64(int descriptor, void* data, std::size_t count, off_t offset) {
  return transfer(SYS_pread64, descriptor, data, count, offset);
}
extern "C" ssize_t pwrite64(int descriptor, const void* data, std::size_t count, off_t offset) {
  written_descriptor = descriptor;
  return transfer(SYS_pwrite64, descriptor, const_cast<void*>(data), count, offset);
}
extern "C" int close(int descriptor) {
  const auto result = static_cast<int>(syscall(SYS_close, descriptor));
  if (descriptor != written_descriptor || error_of_close == 0) return result;
  errno = error_of_close.exchange(0);
  return -1;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  open_in_turns();
  const int status = testing_support::play({{"stutter", stutter},
                                            {"refuse", refuse},
                                            {"fail_at_close", fail_at_close},
                                            {"leave_one_out", leave_one_out}},
                                           argc, argv);
  if (file != MPI_FILE_NULL) MPI_File_close(&file);
  MPI_Finalize();
  return status;
}
