// Hangs or crashes in the way that its first argument names. With a second, it only seems to hang.
#include <mpi.h>
#include <shmem.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <map>
#include <string_view>
#include <thread>

#include "support/scenarios.hpp"

namespace {

int rank = 0;
int size = 0;
bool is_correct = false;
int value = 0;
std::array<long, 4> flags;

/// Longer than --check takes to call a wait a deadlock.
void compute() { usleep(1'700'000); }

void receive_from(int source, MPI_Comm comm = MPI_COMM_WORLD) {
  MPI_Recv(&value, 1, MPI_INT, source, 5, comm, MPI_STATUS_IGNORE);  // the line of MPI_Recv
}
void send_to(int target, MPI_Comm comm = MPI_COMM_WORLD) {
  MPI_Ssend(&rank, 1, MPI_INT, target, 5, comm);
}

void ring() {
  const bool starts = is_correct && rank == 0;
  if (starts) {
    compute();
    send_to(1);
  }
  receive_from((rank + size - 1) % size);
  if (!starts) send_to((rank + 1) % size);
}

void each_its_own_way() {
  MPI_Comm named = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &named);
  MPI_Comm_set_name(named, "halo");
  MPI_Win window = MPI_WIN_NULL;
  MPI_Win_create(&value, sizeof value, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_set_name(window, "table");
  MPI_File file = MPI_FILE_NULL;
  MPI_File_open(MPI_COMM_WORLD, "/dev/null", MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
  if (rank == 0) MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
  MPI_Barrier(named);
  std::array<MPI_Request, 2> requests{};
  int index = 0;
  switch (rank) {
    case 0: pause(); break;
    case 1: shmem_long_wait_until(&flags[2], SHMEM_CMP_GE, 4); break;
    case 2:
      MPI_Irecv(&value, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, named, requests.data());
      MPI_Wait(requests.data(), MPI_STATUS_IGNORE);
      break;
    case 3:
      MPI_Irecv(&value, 1, MPI_INT, 0, 1, named, &requests[0]);
      MPI_Irecv(&index, 1, MPI_INT, 1, 2, named, &requests[1]);
      MPI_Waitany(2, requests.data(), &index, MPI_STATUS_IGNORE);
      break;
    case 4:
      while (index == 0) MPI_Iprobe(0, 0, named, &index, MPI_STATUS_IGNORE);
      break;
    case 5: shmem_barrier_all(); break;
    case 6: MPI_Win_fence(0, window); break;
    case 7: MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window); break;
    default: MPI_File_close(&file);
  }
}

void pair_beside_work() {
  if (rank > 1) pause();
  send_to(1 - rank);
}

void barrier_against_receive() {
  if (rank == 1 && is_correct) send_to(0);
  if (rank == 0) receive_from(1);
  MPI_Barrier(MPI_COMM_WORLD);
}

/// Every rank's main thread waits, while a thread of rank 0 is yet to send.
void saved_by_a_thread() {
  std::thread saviour([] {
    if (rank == 0 && is_correct) compute();
    if (rank == 0) is_correct ? send_to(1) : receive_from(1);
  });
  receive_from(1 - rank);
  if (rank == 1) send_to(0);
  saviour.join();
}

void stuck_beside_work() {
  if (rank == 2) pause();
  shmem_barrier_all();
}

[[gnu::always_inline]] inline void store_to(volatile int* target) { *target = 1; }

int* volatile nowhere = nullptr;
void (*volatile no_function)() = nullptr;

void null_store() { store_to(nowhere); }
void null_call() { no_function(); }

void recursion() {
  if (nowhere == nullptr) recursion();
}

/// The unwinder faults in its turn, on the way to this function's caller.
void wrecked_stack() {
  auto* const frame = static_cast<volatile std::uintptr_t*>(__builtin_frame_address(0));
  frame[0] = 8;
  frame[1] = 8;
  store_to(nowhere);
}

void beyond_a_file() {
  store_to(
      static_cast<int*>(mmap(nullptr, 1, PROT_WRITE, MAP_SHARED, memfd_create("empty", 0), 0)));
}

template <int Number>
void raise_signal() {
  static_cast<void>(std::raise(Number));
}

void crash_after_a_restored_handler() {
  static_cast<void>(std::signal(SIGSEGV, std::signal(SIGSEGV, SIG_IGN)));
  null_store();
}

/// The C library aborts while it holds the allocator's lock.
void damaged_heap() {
  void* const volatile block = std::malloc(5000);
  REQUIRE(std::malloc(5000) != nullptr);
  for (int time = 0; time < 2; ++time) std::free(block);
}

template <void (*Crash)()>
void on_rank_one() {
  if (rank == 1) Crash();
}

void handled_crash() { on_rank_one<null_store>(); }

void crash_of_a_child() {
  const pid_t child = fork();
  if (child == 0) null_store();
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child && WTERMSIG(status) == SIGSEGV);
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string_view, void (*)()> scenarios{
      {"ring", ring},
      {"each_its_own_way", each_its_own_way},
      {"pair_beside_work", pair_beside_work},
      {"barrier_against_receive", barrier_against_receive},
      {"saved_by_a_thread", saved_by_a_thread},
      {"stuck_beside_work", stuck_beside_work},
      {"null_store", on_rank_one<null_store>},
      {"null_call", on_rank_one<null_call>},
      {"recursion", on_rank_one<recursion>},
      {"wrecked_stack", on_rank_one<wrecked_stack>},
      {"beyond_a_file", on_rank_one<beyond_a_file>},
      {"raise_fpe", on_rank_one<raise_signal<SIGFPE>>},
      {"raise_ill", on_rank_one<raise_signal<SIGILL>>},
      {"damaged_heap", on_rank_one<damaged_heap>},
      {"all_crash", null_store},
      {"crash_after_a_restored_handler", crash_after_a_restored_handler},
      {"handled_crash", handled_crash},
      {"crash_of_a_child", crash_of_a_child},
  };
  const auto scenario = scenarios.at(argv[1]);
  is_correct = argc > 2;
  if (scenario == handled_crash) static_cast<void>(std::signal(SIGSEGV, [](int) { _exit(3); }));
  MPI_Init_thread(&argc, &argv,
                  scenario == saved_by_a_thread ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &value);
  shmem_init();
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  scenario();
  shmem_finalize();
  MPI_Finalize();
  REQUIRE(std::signal(SIGILL, SIG_DFL) == SIG_DFL);  // the library has given it back
}
