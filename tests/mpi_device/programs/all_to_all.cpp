// Runs all-to-alls of point-to-point messages or, given `star`, exchanges between rank 0 and each
// other rank. Rank 0 then prints the most memory that any rank has come to hold for them, and the
// instructions of its own empty poll.
#include <malloc.h>
#include <mpi.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "progress/engine.hpp"
#include "symmetric_heap/arena.hpp"

namespace {

/// Enough for senders to earn lanes and to use them.
constexpr int rounds = 12;

long heap_in_use() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<long>(heap.uordblks + heap.hblkhd);
}

/// The pages of the rank's arena that anybody has touched: its inbox and its lanes.
long arena_in_use(int rank) {
  constexpr long searched = 32 << 20;
  const long page = sysconf(_SC_PAGESIZE);
  std::vector<unsigned char> pages(searched / page);
  if (mincore(isomer::arena::base_of(rank), searched, pages.data()) != 0) std::abort();
  return page * std::count_if(pages.begin(), pages.end(), [](int flags) { return flags & 1; });
}

void all_to_all(int rank, int ranks) {
  for (int distance = 1; distance < ranks; ++distance) {
    MPI_Send(&rank, 1, MPI_INT, (rank + distance) % ranks, 0, MPI_COMM_WORLD);
  }
  for (int distance = 1; distance < ranks; ++distance) {
    const int source = (rank + ranks - distance) % ranks;
    int got = -1;
    MPI_Recv(&got, 1, MPI_INT, source, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (got != source) std::abort();
  }
}

/// Every rank offers rank 0 a lane. Messages go one at a time, so no queue adds to the memory.
void star(int rank, int ranks) {
  for (int other = 1; other < ranks; ++other) {
    if (rank == 0) MPI_Send(nullptr, 0, MPI_BYTE, other, 0, MPI_COMM_WORLD);
    if (rank == 0 || rank == other) {
      MPI_Recv(nullptr, 0, MPI_BYTE, other - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    if (rank == other) MPI_Send(nullptr, 0, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
  }
}

#if defined(__x86_64__)
volatile std::sig_atomic_t traps = 0;

/// While the trap flag is set, every instruction raises SIGTRAP. The red zone is stepped over.
[[gnu::always_inline]] inline void flip_trap_flag() {
  __asm__ volatile("sub $128, %%rsp; pushfq; xorq $0x100, (%%rsp); popfq; add $128, %%rsp" ::
                       : "memory", "cc");
}

/// The least of several, since a message of the next collective may arrive meanwhile.
int instructions_of_empty_poll() {
  struct sigaction counting {};
  counting.sa_handler = [](int /*signal*/) { traps = traps + 1; };
  sigaction(SIGTRAP, &counting, nullptr);
  int least = INT_MAX;
  for (int polls = 0; polls < 10;) {
    traps = 0;
    flip_trap_flag();
    const bool found_work = isomer::progress();
    flip_trap_flag();
    if (found_work) continue;
    least = std::min(least, static_cast<int>(traps));
    ++polls;
  }
  return least;
}
#else
int instructions_of_empty_poll() { return 0; }
#endif

}  // namespace

int main(int argc, char** argv) {
  const auto pattern = argc > 1 && std::string_view(argv[1]) == "star" ? star : all_to_all;
  MPI_Init(nullptr, nullptr);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const long heap_at_start = heap_in_use();
  for (int round = 0; round < rounds; ++round) pattern(rank, ranks);
  const long heap = heap_in_use() - heap_at_start;
  const long arena = arena_in_use(rank);
  std::vector<long> most{heap + arena, heap, arena, heap_at_start};
  MPI_Allreduce(MPI_IN_PLACE, most.data(), 4, MPI_LONG, MPI_MAX, MPI_COMM_WORLD);
  if (rank == 0) {
    std::printf("memory %ld poll %d heap %ld arena %ld heap_at_start %ld\n", most[0],
                instructions_of_empty_poll(), most[1], most[2], most[3]);
  }
  MPI_Finalize();
}
