// The RDMA carrier between the first rank and the last, on a card or emulated over TCP.
#include <malloc.h>
#include <mpi.h>
#include <shmem.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <random>
#include <string>
#include <vector>

#include "support/scenarios.hpp"

namespace {

constexpr int kibibyte = 1 << 10;
constexpr int length = 384 * kibibyte;

int rank = 0;
int last = 0;
int far = MPI_PROC_NULL;  // for a rank in the middle

long number_after(const std::string& file, const std::string& field) {
  std::ifstream words(file);
  for (std::string word; !field.empty() && words >> word && word != field;) {
  }
  long value = -1;
  words >> value;
  return value;
}

long pinned_kibibytes() { return number_after("/proc/self/status", "VmPin:"); }

bool is_all(const char* start, std::size_t size, int value) {
  return std::all_of(start, start + size,
                     [&](char byte) { return byte == static_cast<char>(value); });
}

char* map_private(std::size_t size, void* place = nullptr) {
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | (place != nullptr ? MAP_FIXED : 0);
  void* const start = mmap(place, size, PROT_READ | PROT_WRITE, flags, -1, 0);
  REQUIRE(start != MAP_FAILED);
  return static_cast<char*>(start);
}

void swap_with_far(char* sent, char* received, int size, int value) {
  std::memset(sent, value, size);
  MPI_Sendrecv(sent, size, MPI_CHAR, far, 0, received, size, MPI_CHAR, far, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  REQUIRE(far == MPI_PROC_NULL || is_all(received, size, value));
}

/// Each gives `block`, which has twice `length`, other pages: at the same addresses if it can.
constexpr std::array<char* (*)(char*), 6> ways_to_replace_pages{
    [](char* block) { return map_private(2L * length, block); },
    [](char* block) {
      syscall(SYS_munmap, block, 2L * length);
      return map_private(2L * length);
    },
    [](char* block) {
      madvise(block + length - 64L * kibibyte, 128L * kibibyte, MADV_DONTNEED);
      return block;
    },
    [](char* block) {
      REQUIRE(mremap(map_private(2L * length), 2L * length, 2L * length,
                     MREMAP_MAYMOVE | MREMAP_FIXED, block) == block);
      return block;
    },
    [](char* block) {
      char* const old = map_private(2L * length);
      REQUIRE(mremap(block, 2L * length, 2L * length, MREMAP_MAYMOVE | MREMAP_FIXED, old) == old);
      munmap(old, 2L * length);
      return map_private(2L * length);
    },
    [](char* block) {  // the parent's stores must not leave the card with the child's pages
      const char expected = block[length];
      const pid_t child = fork();
      if (child == 0) _exit(block[length] == expected ? 0 : 1);
      std::memset(block, 0, 2L * length);
      int status = -1;
      REQUIRE(waitpid(child, &status, 0) == child && status == 0);
      return block;
    },
};

void reuse_buffers() {
  std::vector<char> exposed(length);
  MPI_Win win = MPI_WIN_NULL;
  MPI_Win_create(exposed.data(), length, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_lock_all(0, win);
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): all ranks draw the same
  char* block = map_private(2L * length);
  for (int round = 1; round <= 24; ++round) {
    const int size = length - static_cast<int>(random() % (length / 2));
    swap_with_far(block + length - size, block + length, size, round);
    block = ways_to_replace_pages[round % ways_to_replace_pages.size()](block);

    std::memset(block, -round, length);
    MPI_Put(block, length, MPI_CHAR, far, 0, length, MPI_CHAR, win);
    MPI_Win_flush_all(win);
    MPI_Get(block + length, length, MPI_CHAR, far, 0, length, MPI_CHAR, win);
    MPI_Win_flush_all(win);
    REQUIRE(far == MPI_PROC_NULL || is_all(block + length, length, -round));
    block = ways_to_replace_pages[random() % ways_to_replace_pages.size()](block);

    // The C library maps these, or cuts them from a heap that it trims.
    mallopt(M_MMAP_THRESHOLD, round % 2 == 0 ? 64 * kibibyte : 4 * length);
    std::vector<char> both(2L * size);
    swap_with_far(both.data(), both.data() + size, size, round);
    both = std::vector<char>();
    malloc_trim(0);
  }
  munmap(block, 2L * length);
  MPI_Win_unlock_all(win);
  MPI_Win_free(&win);
}

/// Where rank 0 has a neighbour, its part lies in that one's arena, which gives the pages back.
void reuse_shared_windows() {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, -rank, MPI_INFO_NULL, &node);
  for (int round = 1; round <= 3; ++round) {
    char* part = nullptr;
    MPI_Win win = MPI_WIN_NULL;
    MPI_Win_allocate_shared(80L * kibibyte * kibibyte, 1, MPI_INFO_NULL, node, &part, &win);
    swap_with_far(part, part + length, length, round);
    MPI_Win_free(&win);
    MPI_Barrier(node);
  }
  MPI_Comm_free(&node);
}

/// More scattered messages at once than there are stages for.
void exchange_scattered_data() {
  constexpr int messages = 80;
  constexpr int block = 4 * kibibyte;
  MPI_Datatype every_other = MPI_DATATYPE_NULL;
  MPI_Type_vector(length / block, block, 2 * block, MPI_CHAR, &every_other);
  MPI_Type_commit(&every_other);
  const std::vector<char> sent(2L * length, 7);
  std::vector received(messages, std::vector<char>(2L * length));
  std::vector<MPI_Request> requests;
  for (std::vector<char>& into : received) {
    const bool is_scattered = requests.size() % 20 == 0;
    MPI_Irecv(into.data(), 1, every_other, far, 0, MPI_COMM_WORLD, &requests.emplace_back());
    MPI_Isend(sent.data(), is_scattered ? 1 : length, is_scattered ? every_other : MPI_CHAR, far, 0,
              MPI_COMM_WORLD, &requests.emplace_back());
  }
  MPI_Waitall(2 * messages, requests.data(), MPI_STATUSES_IGNORE);
  for (const std::vector<char>& got : received) {
    for (int at = 0; far != MPI_PROC_NULL && at < 2 * length; at += block)
      REQUIRE(is_all(&got[at], block, at / block % 2 == 0 ? 7 : 0));
  }
  MPI_Type_free(&every_other);
}

/// Needs a card.
void cache_registrations() {
  constexpr long size = 2L * length / kibibyte;
  char* const block = map_private(2L * length);
  swap_with_far(block, block + length, length, 1);
  MPI_Barrier(MPI_COMM_WORLD);
  const long while_cached = pinned_kibibytes();
  munmap(block, 2L * length);
  for (int left = 2000; far != MPI_PROC_NULL && pinned_kibibytes() > while_cached - size; --left) {
    REQUIRE(left != 0);
    usleep(10'000);
  }
}

/// The static data must not move from under the card when OpenSHMEM starts.
void window_on_a_global() {
  static std::array<char, length> global;
  MPI_Win win = MPI_WIN_NULL;
  MPI_Win_create(global.data(), length, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  for (int round = 1; round <= 2; ++round) {
    const std::vector<char> data(length, static_cast<char>(round));
    MPI_Win_fence(0, win);
    MPI_Put(data.data(), length, MPI_CHAR, far, 0, length, MPI_CHAR, win);
    MPI_Win_fence(0, win);
    REQUIRE(far == MPI_PROC_NULL || is_all(global.data(), length, round));
    round == 1 ? shmem_init() : shmem_finalize();
  }
  MPI_Win_free(&win);
}

void refuse_detached_memory() {
  std::vector<char> attached(length);
  MPI_Win win = MPI_WIN_NULL;
  MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &win);
  MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
  MPI_Win_attach(win, attached.data(), length);
  MPI_Aint address = 0;
  MPI_Get_address(attached.data(), &address);
  MPI_Bcast(&address, 1, MPI_AINT, last, MPI_COMM_WORLD);
  MPI_Win_lock_all(0, win);
  for (const char value : {1, 2}) {
    if (rank == 0) {
      const std::vector<char> data(length, value);
      int code = MPI_Put(data.data(), length, MPI_CHAR, last, address, length, MPI_CHAR, win);
      if (code == MPI_SUCCESS) code = MPI_Win_flush(last, win);
      MPI_Error_class(code, &code);
      REQUIRE(code == (value == 1 ? MPI_SUCCESS : MPI_ERR_RMA_RANGE));
    }
    MPI_Barrier(MPI_COMM_WORLD);
    REQUIRE(rank != last || is_all(attached.data(), length, 1));
    if (value == 1) MPI_Win_detach(win, attached.data());
    MPI_Barrier(MPI_COMM_WORLD);
  }
  MPI_Win_unlock_all(win);
  MPI_Win_free(&win);
}

/// Rank 0 stops the last rank, which nothing can then reach over TCP. Calls on it return all the
/// same, and those on rank 1 complete.
void pass_a_stopped_pe() {
  static std::uint64_t signal = 0;
  static long count = 0;
  static pid_t process = getpid();
  shmem_init();
  auto* const block = static_cast<char*>(shmem_calloc(2, length));
  if (rank == 0) {
    const std::vector<char> data(length, 5);
    std::vector<char> got(length, 1);
    std::array<long, 100> counts{};
    for (const int pe : {1, last}) shmem_char_p(block, 0, pe);  // for the keys
    const pid_t stopped = shmem_int_g(&process, last);
    shmem_quiet();
    kill(stopped, SIGSTOP);
    shmem_getmem_nbi(got.data(), block + length, length, last);
    for (long& previous : counts) {
      shmem_putmem_signal_nbi(block, data.data(), length, &signal, 1, SHMEM_SIGNAL_ADD, last);
      shmem_long_atomic_fetch_inc_nbi(&previous, &count, last);
    }
    for (int round = 0; round < 3; ++round) {
      shmem_fence();
      shmem_putmem_signal(block, data.data(), length, &signal, 1, SHMEM_SIGNAL_ADD, 1);
    }
    const int neighbour = 1;
    shmem_pe_quiet(&neighbour, 1);
    kill(stopped, SIGCONT);
    shmem_quiet();
    REQUIRE(is_all(got.data(), length, 0) && counts.back() == std::ssize(counts) - 1);
  } else {
    shmem_signal_wait_until(&signal, SHMEM_CMP_GE, 1);
    REQUIRE(is_all(block, length, 5));
  }
  shmem_free(block);
  shmem_finalize();
}

/// Long and short puts to one place, with only fences between them.
void order_by_fences() {
  shmem_init();
  auto* const block = static_cast<char*>(shmem_calloc(1, length));
  for (int round = 1; round <= 8; ++round) {
    const std::vector<char> wrong(length, -1);
    const std::vector<char> right(length, static_cast<char>(round));
    const int size = round % 2 == 0 ? length : 8;
    const int start = length - size;
    if (rank == 0) {
      shmem_putmem_nbi(block, wrong.data(), length, last);
      shmem_fence();
      shmem_int_atomic_set(reinterpret_cast<int*>(block + start), -1, last);
      shmem_fence();
      shmem_putmem_nbi(block + start, right.data(), size, last);
    }
    shmem_barrier_all();
    REQUIRE(rank != last || is_all(block + start, size, round));
    shmem_barrier_all();
  }
  shmem_free(block);
  shmem_finalize();
}

/// The last rank offers a long message, and dies before rank 0 has read it.
void die_during_a_pull() {
  std::vector<char> data(64L * length, 1);
  const int size = static_cast<int>(data.size());
  MPI_Request request = MPI_REQUEST_NULL;
  pid_t process = getpid();
  MPI_Bcast(&process, sizeof process, MPI_BYTE, last, MPI_COMM_WORLD);
  if (rank == last) MPI_Send(data.data(), size, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
  if (rank == 0) {
    MPI_Probe(last, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    kill(process, SIGSTOP);
    MPI_Irecv(data.data(), size, MPI_CHAR, last, 0, MPI_COMM_WORLD, &request);
    kill(process, SIGKILL);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  MPI_Barrier(MPI_COMM_WORLD);
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(nullptr, nullptr);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &last);
  if (--last == rank || rank == 0) far = last - rank;
  const testing_support::Scenarios scenarios{
      {"reuse", reuse_buffers},
      {"shared", reuse_shared_windows},
      {"scattered", exchange_scattered_data},
      {"cache", cache_registrations},
      {"global", window_on_a_global},
      {"detached", refuse_detached_memory},
      {"stopped", pass_a_stopped_pe},
      {"fences", order_by_fences},
      {"die", die_during_a_pull},
  };
  const int status = testing_support::play(scenarios, argc, argv);
  MPI_Finalize();
  return status;
}
