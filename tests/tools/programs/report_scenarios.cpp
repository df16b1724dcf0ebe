// Jobs whose traffic and waits are known, for `oshrun --report`.
#include <mpi.h>
#include <shmem.h>

#include <array>
#include <chrono>
#include <csignal>
#include <string_view>
#include <thread>
#include <vector>

namespace {

constexpr int mebibyte = 1 << 20;
int rank = 0;
int size = 0;

MPI_Comm named_copy(const char* name) {
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_set_name(comm, name);
  return comm;
}

void pass(int from, int to, void* data, int bytes, MPI_Comm comm) {
  if (rank == from) MPI_Send(data, bytes, MPI_BYTE, to, 0, comm);
  if (rank == to) MPI_Recv(data, bytes, MPI_BYTE, from, 0, comm, MPI_STATUS_IGNORE);
}

void send_messages(MPI_Comm comm) {
  std::vector<char> own(mebibyte);
  for (int round = 0; round < 100; ++round) {
    pass(0, 1, own.data(), 8, comm);
    pass(1, 0, own.data(), 0, comm);
  }
  pass(2, 3, own.data(), mebibyte / 2, comm);
  void* shared = nullptr;
  MPI_Alloc_mem(mebibyte, MPI_INFO_NULL, static_cast<void*>(&shared));
  pass(0, 2, shared, mebibyte, comm);
  MPI_Free_mem(shared);
  MPI_Gather(own.data(), 100, MPI_BYTE, &own[100], 100, MPI_BYTE, 3, comm);
}

void access_window(MPI_Win window, int target) {
  std::array<long, 4> data{};
  MPI_Win_fence(0, window);
  if (rank == 1) {
    MPI_Put(data.data(), 1, MPI_LONG, target, 0, 1, MPI_LONG, window);
    MPI_Get(&data[1], 1, MPI_LONG, target, 1, 1, MPI_LONG, window);
    MPI_Accumulate(data.data(), 1, MPI_LONG, target, 2, 1, MPI_LONG, MPI_SUM, window);
    MPI_Fetch_and_op(data.data(), &data[2], MPI_LONG, target, 3, MPI_SUM, window);
    MPI_Compare_and_swap(data.data(), data.data(), &data[3], MPI_LONG, target, 4, window);
  }
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
}

void access_windows(MPI_Comm comm) {
  MPI_Win window = MPI_WIN_NULL;
  void* base = nullptr;
  MPI_Win_allocate(64, 8, MPI_INFO_NULL, comm, static_cast<void*>(&base), &window);
  access_window(window, 0);
  std::array<long, 8> own{};
  MPI_Win_create(own.data(), 64, 8, MPI_INFO_NULL, comm, &window);
  MPI_Win_set_name(window, "own");
  access_window(window, 3);
}

void access_symmetric_memory() {
  shmem_init();
  auto* const words = static_cast<long*>(shmem_calloc(16, sizeof(long)));
  std::array<long, 8> own{};
  for (int round = 0; round < 7; ++round) {
    if (rank == 2) shmem_long_put(words, own.data(), own.size(), 3);
    if (rank == 3) own[0] = shmem_long_g(words, 0);
    if (rank == 0) shmem_long_atomic_inc(&words[8], 1);
  }
  shmem_finalize();
}

void send_from_threads() {
  shmem_init();
  auto* const word = static_cast<long*>(shmem_calloc(1, sizeof(long)));
  {
    std::array<std::jthread, 4> threads;
    for (std::jthread& thread : threads) {
      thread = std::jthread([word] {
        char letter = 0;
        for (int round = 0; round < 500; ++round) pass(0, 1, &letter, 1, MPI_COMM_WORLD);
        for (int round = 0; round < 50'000; ++round) shmem_long_atomic_inc(word, 0);
      });
    }
  }
  shmem_finalize();
}

/// Rank 0 waits twice at one line, and once at another.
void wait_at_two_sites() {
  char letter = 0;
  for (int round = 0; round < 3; ++round) {
    pass(0, 1, &letter, 1, MPI_COMM_WORLD);
    if (rank == 1) std::this_thread::sleep_for(std::chrono::milliseconds(50));
    if (rank == 0 && round < 2) MPI_Probe(1, MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == 0 && round == 2) MPI_Probe(1, MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    pass(1, 0, &letter, 1, MPI_COMM_WORLD);
  }
}

/// Rank 0 waits for rank 1, which does not answer.
void leave_waiting(std::string_view scenario) {
  char letter = 0;
  pass(0, 1, &letter, 1, MPI_COMM_WORLD);
  if (rank == 0) MPI_Probe(1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  if (scenario == "abort") MPI_Abort(MPI_COMM_WORLD, 7);
  static_cast<void>(std::raise(SIGKILL));
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view scenario = argv[1];
  int level = 0;
  MPI_Init_thread(nullptr, nullptr, scenario == "threads" ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE,
                  &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  char letter = 0;
  if (scenario == "traffic") {
    send_messages(named_copy("halo"));
    access_windows(named_copy("table"));
    access_symmetric_memory();
  } else if (scenario == "threads") {
    send_from_threads();
  } else if (scenario == "names") {
    for (int index = 2; index < argc; ++index) pass(0, 1, &letter, 1, named_copy(argv[index]));
  } else if (scenario == "ring") {
    for (int from = 0; from < size; ++from)
      pass(from, (from + 1) % size, &letter, 1, MPI_COMM_WORLD);
  } else if (scenario == "probe") {
    int found = 0;
    for (int round = 0; round < 10; ++round)
      MPI_Iprobe(0, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
  } else if (scenario == "two_sites") {
    wait_at_two_sites();
  } else if (scenario == "kill" || scenario == "abort") {
    leave_waiting(scenario);
  }
  MPI_Finalize();
}
