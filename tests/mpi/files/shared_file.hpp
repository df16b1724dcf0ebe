// A file that all ranks of a test open, and its bytes as the system has them.
#pragma once

#include <optional>

#include "mpi/world.hpp"
#include "support/folders.hpp"

namespace mpi_test {

using HintList = std::initializer_list<std::pair<const char*, std::string>>;

/// Collective. Rank 0 makes a folder for it, and removes that.
class SharedFile {
 public:
  SharedFile() {
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    std::array<char, 1024> name{};
    if (rank == 0) folder_.emplace().path().string().copy(name.data(), name.size() - 1);
    MPI_Bcast(name.data(), name.size(), MPI_CHAR, 0, MPI_COMM_WORLD);
    path = std::string(name.data()) + "/data";
  }
  ~SharedFile() {
    if (handle != MPI_FILE_NULL) MPI_File_close(&handle);
    MPI_Barrier(MPI_COMM_WORLD);
  }

  int open(int mode = MPI_MODE_CREATE | MPI_MODE_RDWR, HintList hints = {}) {
    MPI_Info info = MPI_INFO_NULL;
    MPI_Info_create(&info);
    for (const auto& [key, value] : hints) MPI_Info_set(info, key, value.c_str());
    const int code = MPI_File_open(MPI_COMM_WORLD, path.c_str(), mode, info, &handle);
    MPI_Info_free(&info);
    return code;
  }

  /// These two are collective.
  void fill(const std::string& bytes) const {
    if (folder_) testing_support::write_file(path, bytes);
    MPI_Barrier(MPI_COMM_WORLD);
  }
  std::string contents() const {
    MPI_Barrier(MPI_COMM_WORLD);
    std::string bytes = testing_support::read_file(path);
    MPI_Barrier(MPI_COMM_WORLD);
    return bytes;
  }

  /// Deals the file's bytes to the ranks in turn.
  void view_in_turns(int rank, int size) const {
    MPI_Datatype turn = MPI_DATATYPE_NULL;
    MPI_Type_create_resized(MPI_CHAR, 0, size, &turn);
    MPI_Type_commit(&turn);
    EXPECT_TRUE(succeeds(MPI_File_set_view(handle, rank, MPI_CHAR, turn, "native", MPI_INFO_NULL)));
    MPI_Type_free(&turn);
  }

  std::string path;
  MPI_File handle = MPI_FILE_NULL;

 private:
  std::optional<testing_support::ScratchFolder> folder_;
};

class WorldWithFile : public World {
 protected:
  char letter() const { return static_cast<char>('a' + rank); }

  /// Each rank's letter, `times` in a row.
  std::string letters(std::size_t times = 1) const {
    std::string all;
    for (int each = 0; each < size; ++each) all.append(times, static_cast<char>('a' + each));
    return all;
  }

  int count_of(MPI_Datatype type) const {
    int count = -1;
    MPI_Get_count(&status, type, &count);
    return count;
  }

  SharedFile file;
  MPI_Status status{};
};

}  // namespace mpi_test
