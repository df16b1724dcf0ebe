// Runs a test on every way of making a window.
#pragma once

#include <gtest/gtest.h>
#include <mpi.h>

#include <array>
#include <cstring>
#include <vector>

namespace window_tests {

inline int own_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

inline int rank_count() {
  int size = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  return size;
}

inline int right() { return (own_rank() + 1) % rank_count(); }
inline int left() { return (own_rank() + rank_count() - 1) % rank_count(); }

enum class Flavour {
  allocated,
  created,
  created_on_library_memory,
  dynamic,
  dynamic_on_library_memory
};

/// Zeroed memory on every rank, with displacements in bytes. Its errors return.
class TestWindow {
 public:
  TestWindow(Flavour flavour, std::size_t size, MPI_Info info = MPI_INFO_NULL)
      : starts_(static_cast<std::size_t>(rank_count())) {
    const auto bytes = static_cast<MPI_Aint>(size);
    if (flavour == Flavour::created || flavour == Flavour::dynamic) {
      own_memory_.resize(size);
      base_ = own_memory_.data();
    } else if (flavour != Flavour::allocated) {
      MPI_Alloc_mem(bytes, MPI_INFO_NULL, &library_memory_);
      base_ = static_cast<char*>(library_memory_);
    }
    if (flavour == Flavour::allocated) {
      MPI_Win_allocate(bytes, 1, info, MPI_COMM_WORLD, &base_, &win);
    } else if (flavour < Flavour::dynamic) {
      MPI_Win_create(base_, bytes, 1, info, MPI_COMM_WORLD, &win);
    } else {
      MPI_Win_create_dynamic(info, MPI_COMM_WORLD, &win);
      MPI_Win_attach(win, base_, bytes);
    }
    MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
    std::memset(base_, 0, size);
    const MPI_Aint start = flavour < Flavour::dynamic ? 0 : reinterpret_cast<MPI_Aint>(base_);
    MPI_Allgather(&start, 1, MPI_AINT, starts_.data(), 1, MPI_AINT, MPI_COMM_WORLD);
  }

  ~TestWindow() {
    EXPECT_EQ(MPI_Win_free(&win), MPI_SUCCESS);
    if (library_memory_ != nullptr) MPI_Free_mem(library_memory_);
  }

  TestWindow(const TestWindow&) = delete;
  TestWindow& operator=(const TestWindow&) = delete;

  MPI_Aint at(int rank, std::size_t offset = 0) const {
    return starts_[static_cast<std::size_t>(rank)] + static_cast<MPI_Aint>(offset);
  }

  template <class T = char>
  T* data() const {
    return reinterpret_cast<T*>(base_);
  }

  void fence() const { EXPECT_EQ(MPI_Win_fence(0, win), MPI_SUCCESS); }

  MPI_Win win = MPI_WIN_NULL;

 private:
  std::vector<char> own_memory_;
  void* library_memory_ = nullptr;
  char* base_ = nullptr;
  std::vector<MPI_Aint> starts_;
};

template <class Test>
void for_each_flavour(std::size_t size, Test test, MPI_Info info = MPI_INFO_NULL) {
  for (int flavour = 0; flavour <= static_cast<int>(Flavour::dynamic_on_library_memory);
       ++flavour) {
    SCOPED_TRACE(testing::Message() << "flavour " << flavour);
    const TestWindow window(static_cast<Flavour>(flavour), size, info);
    test(window);
  }
}

/// Runs `test` without and with the hint that asks for hardware atomics.
template <class Test>
void for_each_flavour_and_hint(std::size_t size, Test test) {
  for_each_flavour(size, test);
  MPI_Info info = MPI_INFO_NULL;
  MPI_Info_create(&info);
  MPI_Info_set(info, "acc_single_intrinsic", "true");
  for_each_flavour(size, test, info);
  MPI_Info_free(&info);
}

inline MPI_Datatype every_nth(int count, int stride, MPI_Datatype element) {
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Type_vector(count, 1, stride, element, &type);
  MPI_Type_commit(&type);
  return type;
}

/// Adds 1 to a member's first int by a get and a put, so only the lock keeps the count right.
inline void count_up(const TestWindow& window, int member) {
  int value = 0;
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, member, 0, window.win);
  MPI_Get(&value, 1, MPI_INT, member, window.at(member), 1, MPI_INT, window.win);
  MPI_Win_flush(member, window.win);
  ++value;
  MPI_Put(&value, 1, MPI_INT, member, window.at(member), 1, MPI_INT, window.win);
  MPI_Win_unlock(member, window.win);
}

}  // namespace window_tests
