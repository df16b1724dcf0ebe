#include "mpi/windows/flavours.hpp"

namespace window_tests {
namespace {

template <class T>
T attribute(MPI_Win win, int key) {
  T* value = nullptr;
  int is_set = 0;
  MPI_Win_get_attr(win, key, &value, &is_set);
  return is_set != 0 ? *value : T{-1};
}

MPI_Info info_with(const char* promise) {
  MPI_Info info = MPI_INFO_NULL;
  MPI_Info_create(&info);
  MPI_Info_set(info, promise, "true");
  return info;
}

TEST(SharedWindows, LieSideBySideAndMayHaveEmptyParts) {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(node, &rank);
  MPI_Comm_size(node, &size);
  int* own = nullptr;
  MPI_Win win = MPI_WIN_NULL;
  MPI_Win_allocate_shared(static_cast<MPI_Aint>(rank * sizeof(int)), sizeof(int), MPI_INFO_NULL,
                          node, &own, &win);
  MPI_Comm_free(&node);
  for (int index = 0; index < rank; ++index) own[index] = rank;
  MPI_Win_fence(0, win);

  int* first = nullptr;
  MPI_Aint bytes = -1;
  int unit = 0;
  MPI_Win_shared_query(win, MPI_PROC_NULL, &bytes, &unit, &first);
  EXPECT_EQ(bytes, size == 1 ? 0 : 4);
  for (int other = 1; other < size; first += other++) {
    int* theirs = nullptr;
    MPI_Win_shared_query(win, other, &bytes, &unit, &theirs);
    EXPECT_EQ(theirs, first);
    EXPECT_EQ(first[other - 1], other);
  }
  MPI_Win_free(&win);
}

TEST(WindowProperties, EachRankHasItsOwnSizeAndUnit) {
  const int unit = 4 * (own_rank() + 1);
  std::vector<int> memory(static_cast<std::size_t>(unit));
  MPI_Win win = MPI_WIN_NULL;
  MPI_Win_create(memory.data(), 4 * unit, unit, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  EXPECT_EQ(attribute<MPI_Aint>(win, MPI_WIN_SIZE), 4 * unit);
  EXPECT_EQ(attribute<int>(win, MPI_WIN_DISP_UNIT), unit);
  EXPECT_EQ(attribute<int>(win, MPI_WIN_CREATE_FLAVOR), MPI_WIN_FLAVOR_CREATE);
  EXPECT_EQ(attribute<int>(win, MPI_WIN_MODEL), MPI_WIN_UNIFIED);
  const int value = 8;
  MPI_Win_fence(0, win);
  MPI_Put(&value, 1, MPI_INT, right(), 2, 1, MPI_INT, win);
  MPI_Win_fence(0, win);
  EXPECT_EQ(memory[static_cast<std::size_t>(unit / 2)], value);
  MPI_Win_free(&win);
  EXPECT_EQ(win, MPI_WIN_NULL);
}

TEST(WindowProperties, AnAllocationThatOneRankCannotMeetFailsOnAll) {
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  void* base = nullptr;
  MPI_Win win = MPI_WIN_NULL;
  const MPI_Aint size = own_rank() == 0 ? MPI_Aint{1} << 60 : 8;
  EXPECT_EQ(MPI_Win_allocate(size, 1, MPI_INFO_NULL, comm, &base, &win), MPI_ERR_NO_MEM);
  EXPECT_EQ(MPI_Win_allocate(0, 1, MPI_INFO_NULL, comm, &base, &win), MPI_SUCCESS);
  MPI_Win_free(&win);
  MPI_Comm_free(&comm);
}

TEST(WindowProperties, TheNullWindowHasAName) {
  std::array<char, MPI_MAX_OBJECT_NAME> name{};
  int length = 0;
  MPI_Win_get_name(MPI_WIN_NULL, name.data(), &length);
  EXPECT_STREQ(name.data(), "MPI_WIN_NULL");
  EXPECT_EQ(length, 12);
}

TEST(SharedWindows, AnEmptyPartThatLiesApartHasNoAddress) {
  MPI_Info info = info_with("alloc_shared_noncontig");
  void* base = nullptr;
  MPI_Win win = MPI_WIN_NULL;
  MPI_Win_allocate_shared(0, 1, info, MPI_COMM_SELF, &base, &win);
  MPI_Aint size = -1;
  int unit = 0;
  base = &size;
  MPI_Win_shared_query(win, 0, &size, &unit, &base);
  EXPECT_EQ(size, 0);
  EXPECT_EQ(base, nullptr);
  MPI_Win_free(&win);
  MPI_Info_free(&info);
}

TEST(WindowProperties, ARankThatPromisesNoLocksMayLockOthersOrSkipTheLock) {
  MPI_Info info = info_with("no_locks");
  const TestWindow window(Flavour::allocated, 8, own_rank() == 0 ? MPI_INFO_NULL : info);
  MPI_Info_free(&info);
  EXPECT_EQ(MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window.win), MPI_SUCCESS);
  EXPECT_EQ(MPI_Win_unlock(0, window.win), MPI_SUCCESS);
  EXPECT_EQ(MPI_Win_lock_all(MPI_MODE_NOCHECK, window.win), MPI_SUCCESS);
  EXPECT_EQ(MPI_Win_unlock_all(window.win), MPI_SUCCESS);
}

TEST(WindowMemory, FromAllocMemHasTheHintedAlignment) {
  MPI_Info info = MPI_INFO_NULL;
  MPI_Info_create(&info);
  MPI_Info_set(info, "mpi_minimum_memory_alignment", "65536");
  std::array<void*, 2> blocks{};
  for (void*& block : blocks) {
    MPI_Alloc_mem(100, info, &block);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(block) % 65536, 0U);
  }
  for (void* const block : blocks) EXPECT_EQ(MPI_Free_mem(block), MPI_SUCCESS);
  MPI_Info_free(&info);
}

TEST(WindowProperties, TheKindsOfMemoryAreReported) {
  const TestWindow window(Flavour::created, 8);
  MPI_Info info = MPI_INFO_NULL;
  MPI_Win_get_info(window.win, &info);
  std::array<char, 32> kinds{};
  int length = kinds.size();
  int is_there = 0;
  MPI_Info_get_string(info, "mpi_memory_alloc_kinds", &length, kinds.data(), &is_there);
  EXPECT_STREQ(kinds.data(), "mpi,system");
  MPI_Info_free(&info);
}

TEST(WindowProperties, AnEmptyAttachmentOverlapsNothing) {
  const TestWindow window(Flavour::dynamic, 16);
  long cell = 0;
  for (const MPI_Aint size : {0, 8, 0})
    EXPECT_EQ(MPI_Win_attach(window.win, &cell, size), MPI_SUCCESS);
  EXPECT_EQ(MPI_Win_attach(window.win, window.data() + 4, 0), MPI_SUCCESS);
  const long seven = 7;
  window.fence();
  EXPECT_EQ(MPI_Put(&seven, 1, MPI_LONG, right(), window.at(right(), 8), 1, MPI_LONG, window.win),
            MPI_SUCCESS);
  window.fence();
  EXPECT_EQ(window.data<long>()[1], 7);
  for (int left = 3; left != 0; --left) EXPECT_EQ(MPI_Win_detach(window.win, &cell), MPI_SUCCESS);
  EXPECT_EQ(MPI_Win_detach(window.win, &cell), MPI_ERR_RMA_ATTACH);
}

}  // namespace
}  // namespace window_tests
