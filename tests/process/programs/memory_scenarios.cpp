// What the library grants, keeps and gives back. Both faces are running in each scenario.
#include <linux/mempolicy.h>
#include <mpi.h>
#include <shmem.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <vector>

#include "support/scenarios.hpp"

namespace {

constexpr long mebibyte = 1 << 20;

long memory_of_node() {
  struct sysinfo node {};
  sysinfo(&node);
  return static_cast<long>((node.totalram + node.totalswap) * node.mem_unit);
}

long resident_bytes() {
  long size = 0;
  long pages = 0;
  std::ifstream("/proc/self/statm") >> size >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

long page_faults() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_minflt;
}

/// A block from one of the calls that allocate. Those for windows and the heap are collective.
struct Block {
  enum Kind { buffer, window, shared_window, heap, zeroed_heap };

  Block(Kind from, long size) : kind(from) {
    int code = MPI_SUCCESS;
    if (kind == buffer) code = MPI_Alloc_mem(size, MPI_INFO_NULL, &data);
    if (kind == window)
      code = MPI_Win_allocate(size, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &data, &win);
    if (kind == shared_window)
      code = MPI_Win_allocate_shared(size, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &data, &win);
    if (kind == heap) data = static_cast<char*>(shmem_malloc(size));
    if (kind == zeroed_heap) data = static_cast<char*>(shmem_calloc(size, 1));
    REQUIRE(code == MPI_SUCCESS || (code == MPI_ERR_NO_MEM && data == nullptr));
  }

  void free() {
    if (data == nullptr) return;
    if (kind == buffer) MPI_Free_mem(data);
    if (win != MPI_WIN_NULL) MPI_Win_free(&win);
    if (kind >= heap) shmem_free(data);
  }

  Kind kind;
  char* data = nullptr;
  MPI_Win win = MPI_WIN_NULL;
};

constexpr auto every_kind = {Block::buffer, Block::window, Block::shared_window, Block::heap,
                             Block::zeroed_heap};

void refuse_too_much() {
  for (const Block::Kind kind : every_kind) {
    Block block(kind, memory_of_node() / 10 * 6);
    int granted = block.data != nullptr ? 1 : 0;
    MPI_Allreduce(MPI_IN_PLACE, &granted, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    REQUIRE(granted <= (kind == Block::buffer ? 1 : 0));
    block.free();
    MPI_Barrier(MPI_COMM_WORLD);
    Block small(kind, 8 * mebibyte);
    REQUIRE(small.data != nullptr);
    if (kind >= Block::heap)
      REQUIRE(shmem_realloc(small.data, memory_of_node() / 10 * 6) == nullptr);
    small.free();
  }
}

void allocate_sparse_heap() { REQUIRE(shmem_malloc(memory_of_node()) != nullptr); }

/// For a small machine or cgroup. Prints how many MiB each kind got in all, and touches every page.
void fill_until_refused() {
  constexpr long size = 8 * mebibyte;
  for (const Block::Kind kind : {Block::buffer, Block::window, Block::heap}) {
    std::vector<Block> blocks;
    while (blocks.emplace_back(kind, size).data != nullptr) {
      if (blocks.size() % 2 == 0) std::memset(blocks.back().data, 1, size);
    }
    blocks.pop_back();
    for (const Block& block : blocks) std::memset(block.data, 1, size);
    long held = static_cast<long>(blocks.size()) * size / mebibyte;
    MPI_Allreduce(MPI_IN_PLACE, &held, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    if (shmem_my_pe() == 0) std::printf("%ld\n", held);
    for (Block& block : blocks) block.free();
    MPI_Barrier(MPI_COMM_WORLD);
  }
}

void hold_memory_from_malloc() {
  static const std::vector<char> held(20 * mebibyte, 1);
  MPI_Barrier(MPI_COMM_WORLD);
}

/// For a cgroup of 256 MiB.
void refuse_beside_shared_memory() {
  constexpr long size = 150 * mebibyte;
  REQUIRE(mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_POPULATE, -1,
               0) != MAP_FAILED);
  REQUIRE(Block(Block::buffer, size).data == nullptr && shmem_malloc(size) == nullptr);
}

void give_back() {
  constexpr long size = 4 * mebibyte;
  for (const Block::Kind kind : every_kind) {
    const long before = resident_bytes();
    std::vector<Block> blocks;
    for (int count = 0; count < 50; ++count)
      std::memset(blocks.emplace_back(kind, size).data, 1, size);
    for (Block& block : blocks) block.free();
    MPI_Barrier(MPI_COMM_WORLD);
    REQUIRE(resident_bytes() - before <= 72 * mebibyte);
  }
}

void loop_without_faults() {
  constexpr long pages = mebibyte / 4096;
  for (const Block::Kind kind : every_kind) {
    const long before = page_faults();
    for (int round = 0; round < 100; ++round) {
      Block block(kind, mebibyte);
      if (kind != Block::buffer && kind != Block::heap)
        REQUIRE(block.data[0] == 0 && block.data[mebibyte - 1] == 0);
      std::memset(block.data, 1, mebibyte);
      block.free();
    }
    REQUIRE(page_faults() - before < 10 * pages);
  }
}

/// Under a limit on address space that leaves each arena far less than this.
void allocate_beyond_the_arena() {
  constexpr long size = 200 * mebibyte;
  const int rank = shmem_my_pe();
  const int next = (rank + 1) % shmem_n_pes();
  for (const char* const lie_apart : {"false", "true"}) {
    MPI_Info info = MPI_INFO_NULL;
    MPI_Info_create(&info);
    MPI_Info_set(info, "alloc_shared_noncontig", lie_apart);
    char* own = nullptr;
    MPI_Win window = MPI_WIN_NULL;
    REQUIRE(MPI_Win_allocate_shared(size, 1, info, MPI_COMM_WORLD, &own, &window) == MPI_SUCCESS);
    char* others = nullptr;
    MPI_Aint others_size = 0;
    int unit = 0;
    MPI_Win_shared_query(window, next, &others_size, &unit, &others);
    REQUIRE(others_size == size && others == own + (next - rank) * size);
    others[size - 1] = static_cast<char>(next + 1);
    MPI_Win_fence(0, window);
    REQUIRE(own[size - 1] == rank + 1);
    MPI_Win_free(&window);
    MPI_Info_free(&info);
  }
  for (const Block::Kind kind : {Block::buffer, Block::window}) {
    Block block(kind, size);
    REQUIRE(block.data != nullptr);
    block.data[size - 1] = 1;
    if (kind == Block::window) {
      char got = 0;
      MPI_Win_fence(0, block.win);
      MPI_Get(&got, 1, MPI_CHAR, next, size - 1, 1, MPI_CHAR, block.win);
      MPI_Win_fence(0, block.win);
      REQUIRE(got == 1);
    }
    block.free();
  }
}

/// What `get_mempolicy` says of an address: its policy, or with MPOL_F_NODE its page's node.
int placement_of(const void* address, unsigned long question = 0) {
  int answer = -1;
  REQUIRE(syscall(SYS_get_mempolicy, &answer, nullptr, 0UL, address, MPOL_F_ADDR | question) == 0);
  return answer;
}

/// For ranks that are bound to cores. Each is the first to touch the next one's memory.
void place_pages() {
  const int next = (shmem_my_pe() + 1) % shmem_n_pes();
  unsigned own_node = 0;
  getcpu(nullptr, &own_node);
  Block shared(Block::shared_window, mebibyte);
  REQUIRE(placement_of(shared.data) == MPOL_DEFAULT);
  shared.free();
  for (const Block::Kind kind : {Block::window, Block::heap}) {
    Block block(kind, mebibyte);
    char* others = nullptr;
    MPI_Aint size = 0;
    int unit = 0;
    if (kind == Block::heap) others = static_cast<char*>(shmem_ptr(block.data, next));
    if (kind == Block::window) MPI_Win_shared_query(block.win, next, &size, &unit, &others);
    REQUIRE(placement_of(others + mebibyte / 2) == MPOL_PREFERRED);
    others[mebibyte / 2] = 1;
    shmem_barrier_all();
    REQUIRE(placement_of(block.data + mebibyte / 2, MPOL_F_NODE) == static_cast<int>(own_node));
    block.free();
  }
}

long bytes_in_huge_pages() {
  std::ifstream totals("/proc/self/smaps_rollup");
  for (std::string word; totals >> word && word != "ShmemPmdMapped:";) {
  }
  long kibibytes = 0;
  totals >> kibibytes;
  return kibibytes * 1024;
}

/// Where shared memory gets huge pages of 2 MiB on request.
void use_huge_pages() {
  constexpr long size = 5 * mebibyte;
  long before = bytes_in_huge_pages();
  REQUIRE(before == 0);  // the runtime's own memory is sparse
  std::vector<Block> blocks;
  for (const Block::Kind kind : {Block::buffer, Block::window, Block::heap}) {
    std::memset(blocks.emplace_back(kind, size).data, 1, size);
    const long gained = bytes_in_huge_pages() - before;
    REQUIRE(gained > 0 && gained <= size);
    before += gained;
  }
  for (Block& block : blocks) block.free();
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  shmem_init();
  const testing_support::Scenarios scenarios{
      {"too_much", refuse_too_much},
      {"sparse_heap", allocate_sparse_heap},
      {"hold_malloc", hold_memory_from_malloc},
      {"fill", fill_until_refused},
      {"beside_shared_memory", refuse_beside_shared_memory},
      {"give_back", give_back},
      {"placement", place_pages},
      {"huge_pages", use_huge_pages},
      {"loop", loop_without_faults},
      {"beyond_the_arena", allocate_beyond_the_arena},
  };
  const int status = testing_support::play(scenarios, argc, argv);
  shmem_finalize();
  MPI_Finalize();
  return status;
}
