// Things that programs do with their own process, which the library must put up with.
#include <fcntl.h>
#include <mpi.h>
#include <shmem.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <set>
#include <string>
#include <vector>

#include "support/scenarios.hpp"
#include "symmetric_heap/arena.hpp"
#include "util/error.hpp"

namespace {

constexpr int mebibyte = 1 << 20;
int rank = 0;
int size = 0;
const char* own_path = nullptr;
long word = 0;

void start_mpi() {
  MPI_Init(nullptr, nullptr);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
}

void end_mpi() { MPI_Finalize(); }

void say_size() {
  if (rank == 0) std::printf("size %d\n", size);
}

template <class Body>
void in_child(Body body, int expected_status = 0) {
  const pid_t child = fork();
  if (child == 0) {
    body();
    _exit(0);
  }
  int status = -1;
  REQUIRE(waitpid(child, &status, 0) == child && WIFEXITED(status) &&
          WEXITSTATUS(status) == expected_status);
}

/// A long message to a receiver that is late, and a long put to one that is away, both go by the
/// kernel's copy where that is possible. The buffers have the same addresses on every rank.
void pass_private_memory() {
  auto* const memory =
      static_cast<char*>(mmap(reinterpret_cast<void*>(0x2000'0000'0000), 2 * mebibyte,
                              PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  char* const in = memory + mebibyte;
  const int next = (rank + 1) % size;
  const int previous = (rank + size - 1) % size;
  std::memset(memory, rank + 1, mebibyte);
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Isend(memory, mebibyte, MPI_CHAR, next, 0, MPI_COMM_WORLD, &request);
  if (rank == 0) usleep(50'000);
  MPI_Recv(in, mebibyte, MPI_CHAR, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  REQUIRE(std::count(in, in + mebibyte, previous + 1) == mebibyte);

  MPI_Win window = MPI_WIN_NULL;
  std::memset(in, 0, mebibyte);
  MPI_Win_create(in, mebibyte, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_fence(0, window);
  if (rank != 0) usleep(50'000);
  MPI_Put(memory, mebibyte, MPI_CHAR, next, 0, mebibyte, MPI_CHAR, window);
  MPI_Win_fence(0, window);
  REQUIRE(std::count(in, in + mebibyte, previous + 1) == mebibyte);
  MPI_Win_free(&window);
}

void use_shmem() {
  auto* const block = static_cast<long*>(shmem_calloc(1, sizeof(long)));
  const int next = (shmem_my_pe() + 1) % shmem_n_pes();
  shmem_long_p(block, 7, next);
  shmem_long_p(&word, 8, next);
  shmem_barrier_all();
  REQUIRE(*block == 7 && word == 8);
  shmem_free(block);
}

void poll_for_late_message() {
  MPI_Request request = MPI_REQUEST_NULL;
  if (rank == 1) usleep(150'000);
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  for (int is_done = 0; is_done == 0;) MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
}

void poll_at_exit() {
  poll_for_late_message();
  REQUIRE(std::atexit([] {
            poll_for_late_message();
            end_mpi();
          }) == 0);
}

void shmem_in_earlier_exit_handler() {
  REQUIRE(std::atexit(use_shmem) == 0);
  shmem_init();
}

void close_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO}) close(stream);
}

/// Nobody can read or write them, as if they were still closed.
void check_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO}) {
    const int flags = fcntl(stream, F_GETFL);
    REQUIRE(flags == -1 || (flags & O_PATH) != 0);
  }
}

/// Each way to get a descriptor after the start: a peer's first call, our own, and a new segment.
void close_streams_late() {
  start_mpi();
  if (rank == 1) usleep(100'000);
  close_streams();
  if (rank == 1) MPI_Send(nullptr, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
  if (rank == 0) MPI_Recv(nullptr, 0, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  check_streams();
  MPI_Barrier(MPI_COMM_WORLD);
  close_streams();
  shmem_init();
  check_streams();
  shmem_finalize();
  end_mpi();
}

void fork_with_allocated_memory() {
  constexpr int length = 80 * mebibyte;  // more than a pool keeps when it is freed
  char* buffer = nullptr;
  char* part = nullptr;
  MPI_Win window = MPI_WIN_NULL;
  MPI_Alloc_mem(length, MPI_INFO_NULL, &buffer);
  MPI_Win_allocate(100, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &part, &window);
  buffer[length / 2] = part[99] = 1;
  in_child([&] {
    REQUIRE(buffer[length / 2] == 1 && part[99] == 1);
    buffer[length / 2] = part[99] = 2;
    MPI_Free_mem(buffer);
  });
  REQUIRE(buffer[length / 2] == 1 && part[99] == 1);
  MPI_Win_free(&window);
  MPI_Free_mem(buffer);
}

void fork_with_shared_window() {
  std::array<char*, 2> neighbours{};
  char* part = nullptr;
  MPI_Win window = MPI_WIN_NULL;
  MPI_Alloc_mem(64, MPI_INFO_NULL, neighbours.data());
  MPI_Win_allocate_shared(64, 1, MPI_INFO_NULL, MPI_COMM_SELF, &part, &window);
  MPI_Alloc_mem(64, MPI_INFO_NULL, &neighbours[1]);
  in_child([&] { *part = 2; });
  REQUIRE(*part == 2);
  MPI_Win_free(&window);
  for (char* const block : neighbours) MPI_Free_mem(block);
}

void read_after_finalize() {
  int* buffer = nullptr;
  int* part = nullptr;
  MPI_Win window = MPI_WIN_NULL;
  MPI_Alloc_mem(sizeof(int), MPI_INFO_NULL, &buffer);
  MPI_Win_allocate(sizeof(int), 1, MPI_INFO_NULL, MPI_COMM_WORLD, &part, &window);
  *buffer = *part = 5;
  end_mpi();
  REQUIRE(*buffer == 5 && *part == 5);
}

void give_up_privileges() {
  const std::array<unsigned, 2> header{0x20080522, 0};  // version 3, this process
  const std::array<unsigned, 6> none{};
  REQUIRE(syscall(SYS_capset, header.data(), none.data()) == 0 && prctl(PR_SET_DUMPABLE, 0) == 0);
}

void run_alone_as_child() {
  in_child([] { execl(own_path, own_path, "mpi", "size", "end", nullptr); });
}

void run_child_that_uses_mpi() {
  if (rank == 0) run_alone_as_child();
  MPI_Barrier(MPI_COMM_WORLD);
}

void initialize_in_forked_child() {
  in_child(shmem_init, 1);
  MPI_Barrier(MPI_COMM_WORLD);
}

void initialize_again_on_one_pe() {
  shmem_init();
  shmem_finalize();
  if (shmem_my_pe() == 0) shmem_init();
}

void global_exit_with_cout() {
  std::ios::sync_with_stdio(false);
  shmem_init();
  std::cout << "result\n";
  shmem_barrier_all();
  if (shmem_my_pe() == 0) shmem_global_exit(0);
  shmem_barrier_all();
}

void abort_with_cout() {
  std::ios::sync_with_stdio(false);
  std::cout << "result\n";
  MPI_Abort(MPI_COMM_WORLD, 3);
}

void finalize_against_barrier() {
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) return end_mpi();
  MPI_Barrier(MPI_COMM_WORLD);
  std::puts("ran on");
}

/// Rank 1 has no memory for a message that comes while it waits for another.
void fail_in_handler() {
  std::array<char, 4096> data{};
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) {
    MPI_Recv(nullptr, 0, MPI_CHAR, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Send(data.data(), data.size(), MPI_CHAR, 1, 0, MPI_COMM_WORLD);
    pause();
  }
  const rlimit tiny{1, 1};
  setrlimit(RLIMIT_DATA, &tiny);
  static void* hoard = nullptr;
  for (int left = 100'000; left != 0 && (hoard = std::malloc(2048)) != nullptr;) --left;
  MPI_Sendrecv(nullptr, 0, MPI_CHAR, 0, 0, nullptr, 0, MPI_CHAR, 0, 1, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  REQUIRE(false);
}

/// Rank 1 would give rank 0 a lane for these messages, but its arena is full.
void receive_without_room_for_a_lane() {
  constexpr int count = 40;
  MPI_Barrier(MPI_COMM_WORLD);
  for (std::size_t block = std::size_t{1} << 46; rank == 1 && block > 100'000;) try {
      isomer::arena::allocate(block);
    } catch (const isomer::Error&) {
      block /= 2;
    }
  MPI_Barrier(MPI_COMM_WORLD);
  for (int sent = 0; sent < count; ++sent) {
    int received = sent;
    if (rank == 0) MPI_Send(&sent, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
    if (rank == 1) MPI_Recv(&received, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    REQUIRE(received == sent);
  }
}

std::multiset<std::string> environment() {
  std::multiset<std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (std::string_view(*entry).starts_with("UCX_")) variables.insert(*entry);
  }
  return variables;
}

void start_and_compare_environment() {
  const auto before = environment();
  start_mpi();
  REQUIRE(environment() == before);
}

void move_own_pages() {
  auto* const pages = static_cast<char*>(
      mmap(nullptr, 2 * mebibyte, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  pages[0] = 1;
  REQUIRE(mremap(pages, mebibyte, mebibyte, MREMAP_MAYMOVE | MREMAP_FIXED, pages + mebibyte) ==
          pages + mebibyte);
  REQUIRE(pages[mebibyte] == 1);
}

void reach_neighbours_static_data() {
  for (int pe = 0; pe < shmem_team_n_pes(SHMEM_TEAM_SHARED); ++pe) {
    REQUIRE(shmem_ptr(&word, shmem_team_translate_pe(SHMEM_TEAM_SHARED, pe, SHMEM_TEAM_WORLD)) !=
            nullptr);
  }
}

/// The last PE never calls the library until PE 0 is done with it.
void serve_while_computing() {
  static long served = 0;
  static long is_over = 0;
  const int last = shmem_n_pes() - 1;
  shmem_barrier_all();
  if (shmem_my_pe() == 0) {
    usleep(20'000);
    for (long count = 0; count < 200; ++count)
      REQUIRE(shmem_long_atomic_fetch_inc(&served, last) == count);
    shmem_long_atomic_set(&is_over, 1, last);
    shmem_quiet();
  }
  while (shmem_my_pe() == last && __atomic_load_n(&is_over, __ATOMIC_ACQUIRE) == 0) usleep(100);
}

}  // namespace

int main(int argc, char** argv) {
  own_path = argv[0];
  const testing_support::Scenarios scenarios{
      {"mpi", start_mpi},
      {"end", end_mpi},
      {"size", say_size},
      {"shmem", shmem_init},
      {"use_shmem", use_shmem},
      {"private_memory", pass_private_memory},
      {"poll_at_exit", poll_at_exit},
      {"shmem_at_exit", shmem_in_earlier_exit_handler},
      {"close_streams", close_streams},
      {"check_streams", check_streams},
      {"close_streams_late", close_streams_late},
      {"fork", fork_with_allocated_memory},
      {"fork_shared", fork_with_shared_window},
      {"early_child_uses_mpi", run_alone_as_child},
      {"read_after_finalize", read_after_finalize},
      {"unprivileged", give_up_privileges},
      {"child_uses_mpi", run_child_that_uses_mpi},
      {"forked_child_initializes", initialize_in_forked_child},
      {"initialize_again", initialize_again_on_one_pe},
      {"global_exit_with_cout", global_exit_with_cout},
      {"abort_with_cout", abort_with_cout},
      {"finalize_against_barrier", finalize_against_barrier},
      {"fail_in_handler", fail_in_handler},
      {"no_room_for_a_lane", receive_without_room_for_a_lane},
      {"environment", start_and_compare_environment},
      {"mremap", move_own_pages},
      {"static_data", reach_neighbours_static_data},
      {"compute", serve_while_computing},
  };
  return testing_support::play(scenarios, argc, argv);
}
