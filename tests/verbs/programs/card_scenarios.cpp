// What goes wrong only when a card holds pages. Each rank's `far` is on another host.
#include <mpi.h>
#include <shmem.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>
#include <string>
#include <vector>

#include "support/scenarios.hpp"

namespace {

constexpr int mebibyte = 1 << 20;
constexpr int length = 200'000;

int far = -1;  // none, for the rank in the middle
std::array<char, length> global;
constexpr std::array<char, length> constants{1, 2, 3};

long kibibytes_of(const std::string& field) {
  std::ifstream status("/proc/self/status");
  long value = -1;
  for (std::string word; status >> word;) {
    if (word == field) status >> value;
  }
  return value;
}

void start_mpi() {
  int rank = 0;
  int size = 0;
  MPI_Init(nullptr, nullptr);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  far = rank == 0 ? size - 1 : rank == size - 1 ? 0 : -1;
}

/// Both ranks send the same bytes, so each must get what it sent.
void swap_and_compare(const void* sent) {
  if (far < 0) return;
  std::vector<char> received(length);
  MPI_Sendrecv(sent, length, MPI_CHAR, far, 0, received.data(), length, MPI_CHAR, far, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  REQUIRE(std::memcmp(sent, received.data(), length) == 0);
}

/// The far rank's card must meet the pages that its processor has now, both ways.
void put_and_get(char* block, char value) {
  std::memset(block, value, length);
  shmem_barrier_all();
  std::vector<char> got(length);
  if (far >= 0) shmem_getmem(got.data(), block, length, far);
  REQUIRE(far < 0 || std::ranges::count(got, value) == length);
  shmem_barrier_all();
  if (far >= 0) shmem_putmem(block, constants.data(), length, far);
  shmem_barrier_all();
  REQUIRE(far < 0 || std::memcmp(block, constants.data(), length) == 0);
}

void send_static_data_before_and_after_it_moves() {
  swap_and_compare(global.data());
  shmem_init();
  global.fill(5);
  swap_and_compare(global.data());
  put_and_get(global.data(), 6);
}

void send_constants() {
  swap_and_compare(constants.data());
  void* const unwritable = mmap(nullptr, length, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  swap_and_compare(unwritable);
  munmap(unwritable, length);
}

void reuse_heap() {
  auto* const first = static_cast<char*>(shmem_malloc(length));
  put_and_get(first, 1);
  for (const int size : {length, 100 * mebibyte, 100 * mebibyte}) {
    auto* const block = static_cast<char*>(shmem_calloc(size, 1));
    for (char* const part : {block, block + size / 2 - length / 2}) {
      REQUIRE(std::count(part, part + length, 0) == length || size == length);
      put_and_get(part, 2);
    }
    const long pinned = kibibytes_of("VmPin:");
    shmem_free(block);
    shmem_barrier_all();
    if (size != length) std::printf("%s", kibibytes_of("VmPin:") < pinned ? "unpinned\n" : "");
  }
  put_and_get(first, 3);
  shmem_free(first);
}

void reuse_allocated_memory() {
  for (int round = 1; round <= 3; ++round) {
    void* block = nullptr;
    MPI_Alloc_mem(80L * mebibyte, MPI_INFO_NULL, &block);
    swap_and_compare(std::memset(block, round, length));
    MPI_Free_mem(block);
  }
}

/// A way to free pages that no cache of registrations hears of.
void reuse_programs_own_segment() {
  const int file = memfd_create("own", 0);
  REQUIRE(ftruncate(file, length) == 0);
  void* const pages = mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  for (int round = 1; round <= 2; ++round) {
    swap_and_compare(std::memset(pages, round, length));
    REQUIRE(ftruncate(file, 0) == 0 && ftruncate(file, length) == 0);
  }
}

void fork_after_use() {
  auto* const block = static_cast<char*>(shmem_malloc(length));
  const std::vector<char> sent(length, 4);
  put_and_get(block, 1);
  put_and_get(global.data(), 1);
  swap_and_compare(sent.data());
  const char expected = global[0];
  const pid_t child = fork();
  if (child == 0)
    _exit(global[0] == expected && block[0] == expected && sent[length / 2] == 4 ? 0 : 1);
  int status = -1;
  REQUIRE(waitpid(child, &status, 0) == child && status == 0);
  put_and_get(global.data(), 2);
  shmem_free(block);
}

void count_with_atomics() {
  static long count = 0;
  for (int left = 20; left != 0; --left) shmem_long_atomic_fetch_inc(&count, 0);
  shmem_barrier_all();
  REQUIRE(shmem_my_pe() != 0 || count == 20L * shmem_n_pes());
}

void describe() {
  bool listens = false;
  for (int descriptor = 0; descriptor < 256; ++descriptor) {
    int accepts = 0;
    int family = 0;
    socklen_t size = sizeof accepts;
    getsockopt(descriptor, SOL_SOCKET, SO_ACCEPTCONN, &accepts, &size);
    getsockopt(descriptor, SOL_SOCKET, SO_DOMAIN, &family, &size);
    listens |= accepts != 0 && family != AF_UNIX;
  }
  if (shmem_my_pe() != 0) return;
  std::printf("card %d, TCP %d\n", kibibytes_of("VmPin:") > 0, listens);
}

}  // namespace

int main(int argc, char** argv) {
  start_mpi();
  const testing_support::Scenarios scenarios{
      {"static_data", send_static_data_before_and_after_it_moves},
      {"constants", send_constants},
      {"heap", reuse_heap},
      {"allocated", reuse_allocated_memory},
      {"own_segment", reuse_programs_own_segment},
      {"fork", fork_after_use},
      {"atomics", count_with_atomics},
      {"describe", describe},
  };
  const int status = testing_support::play(scenarios, argc, argv);
  shmem_finalize();
  MPI_Finalize();
  return status;
}
