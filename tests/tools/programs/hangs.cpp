// Hangs in the way that its first argument names, or with a second argument only seems to.
#include <mpi.h>
#include <shmem.h>
#include <unistd.h>

#include <array>
#include <map>
#include <string_view>
#include <thread>

namespace {

int rank = 0;
int size = 0;
bool is_correct = false;
int value = 0;
long flag = 0;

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
  std::array<MPI_Request, 2> requests{};
  int index = 0;
  switch (rank) {
    case 0: pause(); break;
    case 1: shmem_long_wait_until(&flag, SHMEM_CMP_GE, 4); break;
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
    default: shmem_barrier_all();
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

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string_view, void (*)()> scenarios{
      {"ring", ring},
      {"each_its_own_way", each_its_own_way},
      {"pair_beside_work", pair_beside_work},
      {"barrier_against_receive", barrier_against_receive},
      {"saved_by_a_thread", saved_by_a_thread},
  };
  const auto scenario = scenarios.at(argv[1]);
  is_correct = argc > 2;
  MPI_Init_thread(&argc, &argv,
                  scenario == saved_by_a_thread ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &value);
  shmem_init();
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  scenario();
  shmem_finalize();
  MPI_Finalize();
}
