// What collectives must not grow with. Each scenario ends the process if its bound is passed.
#include <dlfcn.h>
#include <malloc.h>
#include <mpi.h>
#include <shmem.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "support/scenarios.hpp"

namespace {

constexpr long mebibyte = 1 << 20;

int rank = 0;
int size = 0;
std::atomic<int> launcher_reads = 0;

long resident_bytes() {
  long pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * getpagesize();
}

long peak_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss * 1024;
}

long heap_bytes() { return static_cast<long>(mallinfo2().uordblks); }

long descriptors() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
}

void print_most_reads() {
  int most = launcher_reads;
  MPI_Allreduce(MPI_IN_PLACE, &most, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  if (rank == 0) std::printf("%d\n", most);
}

/// For 32 nodes of one rank. A connection takes at most two descriptors.
void few_connections() {
  const long before = descriptors();
  std::vector<int> out(size, rank);
  std::vector<int> in(size);
  MPI_Gather(&rank, 1, MPI_INT, in.data(), 1, MPI_INT, 0, MPI_COMM_WORLD);
  MPI_Scatter(in.data(), 1, MPI_INT, out.data(), 1, MPI_INT, 0, MPI_COMM_WORLD);
  REQUIRE(out[0] == rank);
  MPI_Alltoall(out.data(), 1, MPI_INT, in.data(), 1, MPI_INT, MPI_COMM_WORLD);
  REQUIRE(std::ranges::is_sorted(in) && in.back() == size - 1);
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Win window = MPI_WIN_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
  MPI_Win_create(in.data(), sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_free(&window);
  MPI_Comm_free(&half);
  REQUIRE(descriptors() - before <= 2L * 9);
}

/// Every PE's unflushed line must come out, though the PE that ends the job connects to few, and
/// one of them cannot finish its flush.
void exit_globally() {
  static long before = 0;
  std::printf("x");
  shmem_barrier_all();
  before = descriptors();
  if (rank == 6) {  // it heads half the tree, and its flush will block
    std::FILE* const held = std::fopen("/dev/null", "w");
    flockfile(held);
  }
  shmem_barrier_all();
  if (rank == 5) {
    REQUIRE(std::atexit([] { REQUIRE(descriptors() - before <= 2L * 5); }) == 0);
    shmem_global_exit(0);
  }
  for (;;) pause();
}

/// Rank 0 serves its peers but takes no part, until they have had ample time to run ahead.
void run_ahead() {
  constexpr int rounds = 200'000;
  const long before = peak_bytes();
  for (const double end = MPI_Wtime() + 0.5; rank == 0 && MPI_Wtime() < end;) {
    int flag = 0;
    MPI_Iprobe(1, 0, MPI_COMM_WORLD, &flag, MPI_STATUS_IGNORE);
  }
  std::vector<int> all(size);
  for (int round = 0; round < rounds; ++round) {
    MPI_Gather(&round, 1, MPI_INT, all.data(), 1, MPI_INT, 0, MPI_COMM_WORLD);
    REQUIRE(rank != 0 || all.back() == round);
  }
  REQUIRE(peak_bytes() - before < 4 * mebibyte);
}

void many_communicators() {
  std::vector<double> terms(1 << 15);
  std::vector<MPI_Comm> copies(300);
  long after_first = 0;
  for (int turn = 0; turn < 3; ++turn) {
    const long before = resident_bytes();
    for (MPI_Comm& copy : copies) {
      MPI_Comm_dup(MPI_COMM_WORLD, &copy);
      for (const int count : {100, 1 << 15})
        MPI_Allreduce(MPI_IN_PLACE, terms.data(), count, MPI_DOUBLE, MPI_SUM, copy);
    }
    REQUIRE(resident_bytes() - before < 16 * mebibyte);
    for (MPI_Comm& copy : copies) MPI_Comm_free(&copy);
    MPI_Barrier(MPI_COMM_WORLD);
    if (turn == 0) after_first = resident_bytes();
  }
  REQUIRE(resident_bytes() - after_first < 2 * mebibyte);
}

/// Prints the heap that a copy of the world and a group of half of it take.
void print_size_of_ranges() {
  std::vector<MPI_Comm> copies(64);
  std::vector<MPI_Group> groups(copies.size());
  MPI_Group world = MPI_GROUP_NULL;
  MPI_Comm_group(MPI_COMM_WORLD, &world);
  int range[1][3] = {{0, size - 1, 2}};
  const long before = heap_bytes();
  for (MPI_Group& group : groups) MPI_Group_range_incl(world, 1, range, &group);
  for (MPI_Comm& copy : copies) MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &copy);
  if (rank == 0) std::printf("%ld\n", (heap_bytes() - before) / 64);
}

void strided_buffers() {
  constexpr int count = 4 * mebibyte;  // of each rank's ints, which have gaps
  MPI_Datatype spaced = MPI_DATATYPE_NULL;
  MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &spaced);
  MPI_Type_commit(&spaced);
  std::vector<int> out(2L * count * size, rank + 1);
  std::vector<int> in(out.size(), -1);
  const long before = peak_bytes();
  MPI_Alltoall(out.data(), count, spaced, in.data(), count, spaced, MPI_COMM_WORLD);
  REQUIRE(in.end()[-2] == size && in.back() == -1);
  MPI_Alltoall(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in.data(), count, spaced, MPI_COMM_WORLD);
  REQUIRE(in.end()[-2] == rank + 1);
  MPI_Allgather(out.data(), count, spaced, in.data(), count, spaced, MPI_COMM_WORLD);
  REQUIRE(in.end()[-2] == size);
  MPI_Bcast(out.data(), count * size, spaced, 0, MPI_COMM_WORLD);
  REQUIRE(out.end()[-2] == 1 && out.back() == rank + 1);
  REQUIRE(peak_bytes() - before < 10 * mebibyte);
}

/// No rank calls the library until all have their results, as each learns from the files of the
/// others.
void finish_while_computing() {
  for (const int count : {1, 100'000}) {
    std::vector<long> terms(count, rank + 1);
    std::vector<long> sums(count);
    std::vector<long> all(static_cast<std::size_t>(count) * size);
    std::array<MPI_Request, 2> requests{};
    MPI_Iallreduce(terms.data(), sums.data(), count, MPI_LONG, MPI_SUM, MPI_COMM_WORLD,
                   requests.data());
    MPI_Iallgather(terms.data(), count, MPI_LONG, all.data(), count, MPI_LONG, MPI_COMM_WORLD,
                   &requests[1]);
    const auto holds = [](const long& word, long value) {
      return __atomic_load_n(&word, __ATOMIC_ACQUIRE) == value;
    };
    while (!holds(sums.front(), size * (size + 1) / 2) ||
           !holds(sums.back(), size * (size + 1) / 2) || !holds(all.front(), 1) ||
           !holds(all.back(), size))
      usleep(100);
    const auto mark_of = [&](int other) {
      return std::filesystem::path(std::getenv("MARKS")) /
             (std::to_string(count) + "-" + std::to_string(other));
    };
    std::ofstream(mark_of(rank)) << '\n';
    for (int other = 0; other < size; ++other) {
      while (!std::filesystem::exists(mark_of(other))) usleep(100);
    }
    MPI_Waitall(2, requests.data(), MPI_STATUSES_IGNORE);
  }
}

/// For callgrind, which counts the instructions of this function alone.
extern "C" [[gnu::noinline]] void test_often(MPI_Request* request) {
  for (int done = 0, turn = 0; turn < 100; ++turn) MPI_Test(request, &done, MPI_STATUS_IGNORE);
}

void test_among_many() {
  std::vector<MPI_Request> requests(std::stoul(std::getenv("OUTSTANDING")));
  if (rank != 0) MPI_Recv(nullptr, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  for (MPI_Request& request : requests) MPI_Ibarrier(MPI_COMM_WORLD, &request);
  if (rank == 0) {
    test_often(&requests.back());
    MPI_Send(nullptr, 0, MPI_INT, 1, 0, MPI_COMM_WORLD);
  }
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
}

template <class... Arguments>
int count_and_forward(const char* name, Arguments... arguments) {
  ++launcher_reads;
  return reinterpret_cast<int (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

}  // namespace

// The two ways in which the library asks its launcher.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" int PMIx_Get(void* process, void* key, void* options, std::size_t count, void* value) {
  return count_and_forward("PMIx_Get", process, key, options, count, value);
}
extern "C" int PMIx_Job_control(void* targets, std::size_t count, void* directives,
                                std::size_t directive_count, void* results, void* result_count) {
  return count_and_forward("PMIx_Job_control", targets, count, directives, directive_count, results,
                           result_count);
}
// NOLINTEND(readability-identifier-naming)

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  shmem_init();
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const testing_support::Scenarios scenarios{
      {"reads", print_most_reads},
      {"few_connections", few_connections},
      {"global_exit", exit_globally},
      {"run_ahead", run_ahead},
      {"many_communicators", many_communicators},
      {"ranges", print_size_of_ranges},
      {"strided", strided_buffers},
      {"computing", finish_while_computing},
      {"test_among_many", test_among_many},
  };
  const int status = testing_support::play(scenarios, argc, argv);
  shmem_finalize();
  MPI_Finalize();
  return status;
}
