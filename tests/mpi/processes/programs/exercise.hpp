// Uses a communicator in every way, to show that its members can reach each other.
#pragma once

#include <mpi.h>

#include <array>
#include <cstdlib>
#include <numeric>
#include <string>
#include <vector>

#include "support/scenarios.hpp"

namespace exercise {

inline int rank_in(MPI_Comm comm) {
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  return rank;
}

inline int size_of(MPI_Comm comm) {
  int size = 0;
  MPI_Comm_size(comm, &size);
  return size;
}

inline int class_of(int code) {
  MPI_Error_class(code, &code);
  return code;
}

inline void messages(MPI_Comm comm) {
  const int rank = rank_in(comm);
  const int size = size_of(comm);
  for (const int count : {1, 3000, 300000}) {
    const std::vector<int> own(count, rank);
    std::vector<int> got(count, -1);
    const int left = (rank + size - 1) % size;
    MPI_Sendrecv(own.data(), count, MPI_INT, (rank + 1) % size, 0, got.data(), count, MPI_INT, left,
                 0, comm, MPI_STATUS_IGNORE);
    REQUIRE(got == std::vector<int>(count, left));
    MPI_Allreduce(own.data(), got.data(), count, MPI_INT, MPI_SUM, comm);
    REQUIRE(got == std::vector<int>(count, size * (size - 1) / 2));
  }
  const std::vector<int> own(size, rank);
  std::vector<int> got(size);
  std::vector<int> ranks(size);
  std::iota(ranks.begin(), ranks.end(), 0);
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ialltoall(own.data(), 1, MPI_INT, got.data(), 1, MPI_INT, comm, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  REQUIRE(got == ranks);
}

inline void partitions(MPI_Comm comm) {
  const int size = size_of(comm);
  const int left = (rank_in(comm) + size - 1) % size;
  const std::vector<int> own(4000, rank_in(comm));
  std::vector<int> got(own.size(), -1);
  std::array<MPI_Request, 2> requests{};
  MPI_Psend_init(own.data(), 4, 1000, MPI_INT, (rank_in(comm) + 1) % size, 0, comm, MPI_INFO_NULL,
                 requests.data());
  MPI_Precv_init(got.data(), 4, 1000, MPI_INT, left, 0, comm, MPI_INFO_NULL, &requests[1]);
  MPI_Startall(2, requests.data());
  MPI_Pready_range(0, 3, requests[0]);
  MPI_Waitall(2, requests.data(), MPI_STATUSES_IGNORE);
  REQUIRE(got == std::vector<int>(got.size(), left));
  for (MPI_Request& request : requests) MPI_Request_free(&request);
}

inline void count_in(MPI_Win window, MPI_Comm comm, const long& counter) {
  const long one = 1;
  MPI_Barrier(comm);
  for (int target = 0; target < size_of(comm); ++target) {
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, target, 0, window);
    MPI_Accumulate(&one, 1, MPI_LONG, target, 0, 1, MPI_LONG, MPI_SUM, window);
    MPI_Win_unlock(target, window);
  }
  MPI_Barrier(comm);
  MPI_Win_fence(0, window);
  REQUIRE(counter == size_of(comm));
  long theirs = 0;
  MPI_Get(&theirs, 1, MPI_LONG, (rank_in(comm) + 1) % size_of(comm), 0, 1, MPI_LONG, window);
  MPI_Win_fence(0, window);
  REQUIRE(theirs == size_of(comm));
  MPI_Win_free(&window);
}

/// Gives the number of members that share memory with this one.
inline int windows(MPI_Comm comm) {
  MPI_Win window = MPI_WIN_NULL;
  long on_stack = 0;
  MPI_Win_create(&on_stack, sizeof on_stack, 1, MPI_INFO_NULL, comm, &window);
  count_in(window, comm, on_stack);
  long* counter = nullptr;
  MPI_Win_allocate(sizeof(long), 1, MPI_INFO_NULL, comm, static_cast<void*>(&counter), &window);
  *counter = 0;
  count_in(window, comm, *counter);
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  MPI_Win_allocate_shared(sizeof(long), 1, MPI_INFO_NULL, node, static_cast<void*>(&counter),
                          &window);
  *counter = 0;
  count_in(window, node, *counter);
  const int neighbours = size_of(node);
  MPI_Comm_free(&node);
  return neighbours;
}

inline void files(MPI_Comm comm) {
  int writer = getpid();
  MPI_Bcast(&writer, 1, MPI_INT, 0, comm);
  const char* const folder = std::getenv("TMPDIR");
  const std::string path =
      (folder != nullptr ? folder : "/tmp") + ("/isomer-exercise-" + std::to_string(writer));
  MPI_File file = MPI_FILE_NULL;
  REQUIRE(MPI_File_open(comm, path.c_str(),
                        MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL,
                        &file) == MPI_SUCCESS);
  const int rank = rank_in(comm);
  MPI_File_write_ordered(file, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_sync(file);
  MPI_Barrier(comm);
  std::vector<int> all(size_of(comm));
  MPI_File_read_at_all(file, 0, all.data(), size_of(comm), MPI_INT, MPI_STATUS_IGNORE);
  for (int index = 0; index < size_of(comm); ++index) REQUIRE(all[index] == index);
  MPI_File_close(&file);
}

inline int everything(MPI_Comm comm) {
  messages(comm);
  partitions(comm);
  files(comm);
  return windows(comm);
}

}  // namespace exercise
