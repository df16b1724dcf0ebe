// What a program sees of `oshrun --shared-malloc`.
#include <malloc.h>
#include <mpi.h>
#include <shmem.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>
#include <sys/wait.h>
#include <ucontext.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "support/scenarios.hpp"

namespace {

constexpr std::size_t mebibyte = 1 << 20;

std::uintptr_t number_of(const void* address) { return reinterpret_cast<std::uintptr_t>(address); }

bool is_shared(std::uintptr_t address) {
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    char* dash = nullptr;
    if (std::strtoull(line.c_str(), &dash, 16) <= address &&
        address < std::strtoull(dash + 1, nullptr, 16))
      return line.find("isomer-arena") != line.npos;
  }
  return false;
}

bool is_shared(const void* block) { return is_shared(number_of(block)); }

/// For shared memory this counts pages that exist, mapped here or not.
std::size_t bytes_in_memory(std::uintptr_t start, std::size_t size) {
  const auto page = static_cast<std::size_t>(getpagesize());
  std::vector<unsigned char> pages(size / page);
  REQUIRE(mincore(reinterpret_cast<void*>(start), size, pages.data()) == 0);
  return page * static_cast<std::size_t>(std::ranges::count(pages, 1));
}

char* filled(std::size_t size, char value) {
  return static_cast<char*>(std::memset(std::malloc(size), value, size));
}

char* resized(void* block, std::size_t size) {
  void* const result = std::realloc(block, size);
  REQUIRE(result != nullptr && malloc_usable_size(result) >= size);
  return static_cast<char*>(result);
}

bool holds(const void* block, std::size_t size, char value) {
  const auto* const bytes = static_cast<const char*>(block);
  return bytes[0] == value && std::memcmp(bytes, bytes + 1, size - 1) == 0;
}

void start() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
}

void end() { MPI_Finalize(); }

void expect_shared(void* block, std::size_t alignment) {
  REQUIRE(is_shared(block) && number_of(block) % alignment == 0);
  REQUIRE(malloc_usable_size(block) >= mebibyte);
  std::memset(block, 1, malloc_usable_size(block));
  errno = EDOM;
  std::free(block);
  REQUIRE(errno == EDOM);
}

void every_call() {
  expect_shared(std::malloc(mebibyte + 1), 16);
  void* block = std::calloc(mebibyte / 8, 8);  // the same pages again
  REQUIRE(holds(block, mebibyte, 0));
  expect_shared(block, 16);
  expect_shared(reallocarray(nullptr, mebibyte, 1), 16);
  expect_shared(std::aligned_alloc(2 * mebibyte, 2 * mebibyte), 2 * mebibyte);
  expect_shared(memalign(65536, mebibyte), 65536);
  expect_shared(valloc(mebibyte), 4096);
  REQUIRE(posix_memalign(&block, 64, mebibyte) == 0);
  expect_shared(block, 64);

  struct alignas(8192) Aligned {
    std::array<char, mebibyte> bytes;
  };
  const std::vector<Aligned> aligned(1);
  REQUIRE(is_shared(aligned.data()) && number_of(aligned.data()) % alignof(Aligned) == 0);
  REQUIRE(is_shared(std::vector<char>(mebibyte).data()));
}

void left_to_the_c_library() {
  const volatile std::size_t most = SIZE_MAX;
  void* block = nullptr;
  REQUIRE(std::malloc(most) == nullptr && errno == ENOMEM);
  REQUIRE(std::calloc(most / 2 + mebibyte, 2) == nullptr);
  REQUIRE(posix_memalign(&block, 24, mebibyte) == EINVAL);
  REQUIRE(posix_memalign(&block, 2, mebibyte) == EINVAL);
  REQUIRE(posix_memalign(&block, 16 * mebibyte, mebibyte) == 0);
  REQUIRE(number_of(block) % (16 * mebibyte) == 0);
  std::free(block);
  REQUIRE(!is_shared(std::vector<char>(1000).data()));

  struct sysinfo node {};
  sysinfo(&node);
  void* const sparse = std::calloc(node.totalram / 2, node.mem_unit);
  REQUIRE(sparse != nullptr && !is_shared(sparse));
  std::free(sparse);

  char* const kept = filled(mebibyte, 1);
  REQUIRE(std::realloc(kept, most) == nullptr && errno == ENOMEM);
}

void stays_private() { REQUIRE(!is_shared(std::vector<char>(mebibyte).data())); }

void resizing() {
  char* block = resized(filled(100, 1), mebibyte);
  REQUIRE(is_shared(block) && holds(block, 100, 1));
  std::memset(block, 2, mebibyte);
  std::vector<char*> in_the_way;
  for (std::size_t size = 2 * mebibyte; size <= 32 * mebibyte; size *= 2) {
    in_the_way.push_back(filled(size / 2, 3));
    block = resized(block, size);
    REQUIRE(is_shared(block) && holds(block, size / 2, 2) && holds(in_the_way.back(), size / 2, 3));
    std::memset(block, 2, size);
  }
  block = resized(block, 10);
  REQUIRE(holds(block, 10, 2));
  REQUIRE(std::realloc(block, 0) == nullptr);
  for (char* const other : in_the_way) std::free(other);
}

void sparse_blocks() {
  constexpr std::size_t size = 128 * mebibyte;
  auto* block = static_cast<char*>(std::calloc(size, 1));
  void* const in_the_way = std::malloc(size);
  const std::uintptr_t first_place = number_of(block);
  block[size / 2] = 1;
  block = resized(block, 2 * size);
  REQUIRE(is_shared(block) && number_of(block) != first_place && block[size / 2] == 1);
  REQUIRE(bytes_in_memory(number_of(block), 2 * size) < size / 4);
  std::free(block);
  std::free(in_the_way);
}

void giving_back() {
  constexpr std::size_t size = 66 * mebibyte;  // more than the reserve
  char* const block = filled(size, 1);
  const std::uintptr_t place = number_of(block);
  REQUIRE(is_shared(block) && bytes_in_memory(place, size) == size);
  std::free(block);
  REQUIRE(bytes_in_memory(place, size) == 0);
}

template <class Body>
pid_t start_child(Body body) {
  const pid_t child = fork();
  if (child != 0) return child;
  body();
  _exit(0);
}

void await_child(pid_t child) {
  int status = -1;
  REQUIRE(waitpid(child, &status, 0) == child && status == 0);
}

void expect_a_copy_in_children(char* block) {
  std::memset(block, 1, mebibyte);
  const pid_t child = start_child([&] {
    REQUIRE(holds(block, mebibyte, 1));
    std::memset(block, 3, mebibyte);
    await_child(start_child([&] { REQUIRE(holds(block, mebibyte, 3)); }));
    char* const grown = resized(block, 2 * mebibyte);
    REQUIRE(holds(grown, mebibyte, 3) && !is_shared(grown));
    std::free(grown);
    stays_private();
  });
  std::memset(block, 2, mebibyte);
  await_child(child);
  REQUIRE(holds(block, mebibyte, 2));
}

void forking() {
  char* const block = resized(std::malloc(mebibyte / 2), mebibyte);
  REQUIRE(is_shared(block));
  expect_a_copy_in_children(block);
  std::free(block);
}

char* block_of_an_early_library = nullptr;

/// Runs before the constructors of the program's libraries.
[[gnu::used, gnu::section(".preinit_array")]] void (*const register_early_handler)() = [] {
  pthread_atfork(nullptr, nullptr, [] {
    if (block_of_an_early_library != nullptr) *block_of_an_early_library = 2;
  });
};

void forking_with_an_early_handler() {
  char* const block = block_of_an_early_library = resized(nullptr, mebibyte);
  REQUIRE(is_shared(block));
  *block = 1;
  await_child(start_child([&] { REQUIRE(*block == 2); }));
  REQUIRE(*block == 1);
  std::free(std::exchange(block_of_an_early_library, nullptr));
}

/// So many that the books of them are large blocks too.
void many_blocks() {
  std::vector<void*> blocks(12'000);
  for (void*& block : blocks) block = std::malloc(mebibyte / 16);
  for (std::size_t index = 0; index < blocks.size(); index += 2) std::free(blocks[index]);
  await_child(start_child([&] { std::free(blocks[1]); }));
  for (std::size_t index = 1; index < blocks.size(); index += 2) std::free(blocks[index]);
}

/// They free each other's blocks while MPI starts, the main thread forks, and MPI ends.
void threads() {
  std::atomic<bool> is_over = false;
  std::atomic<char*> passed = nullptr;
  std::vector<std::thread> workers;
  for (const char value : {'a', 'b', 'c'}) {
    workers.emplace_back([&, value] {
      for (std::size_t size = 60'000; !is_over; size = size * 7 % 300'000 + 1) {
        char* const block = resized(filled(size, value), 2 * size);
        REQUIRE(holds(block, size, value));
        std::free(passed.exchange(block));
        std::this_thread::yield();
      }
    });
  }
  start();
  for (int round = 0; round < 5; ++round) forking();
  end();
  is_over = true;
  for (std::thread& worker : workers) worker.join();
  std::free(passed);
}

void outliving_mpi() {
  char* const early = filled(mebibyte, 1);
  start();
  std::free(resized(early, 2 * mebibyte));
  char* const first = filled(mebibyte, 2);
  char* const last = filled(mebibyte, 3);
  const std::uintptr_t place = number_of(first);
  end();
  stays_private();
  REQUIRE(is_shared(first) && holds(first, mebibyte, 2));
  std::free(first);
  REQUIRE(bytes_in_memory(place, mebibyte) == 0);
  expect_a_copy_in_children(last);
  char* const grown = resized(last, 64 * mebibyte);
  REQUIRE(holds(grown, mebibyte, 2));
  std::free(grown);
}

void starting_twice() {
  shmem_init();
  char* const of_the_first = filled(mebibyte, 1);
  const std::uintptr_t place = number_of(of_the_first);
  shmem_finalize();
  shmem_init();
  REQUIRE(is_shared(place) && holds(of_the_first, mebibyte, 1));
  std::free(of_the_first);
  REQUIRE(!is_shared(place));  // the first arena has gone with its last block
  expect_shared(std::malloc(mebibyte), 16);
  shmem_finalize();
}

/// Ranks 0 and 1 share a node, and the last rank may be on another.
void communicating() {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int next = (rank + 1) % ranks;
  const int previous = (rank + ranks - 1) % ranks;
  std::vector<char> out(mebibyte, static_cast<char>(rank));
  std::vector<char> in(mebibyte, -1);
  MPI_Sendrecv(out.data(), mebibyte, MPI_BYTE, next, 0, in.data(), mebibyte, MPI_BYTE, previous, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  REQUIRE(holds(in.data(), mebibyte, static_cast<char>(previous)));

  MPI_Win window = MPI_WIN_NULL;
  MPI_Win_create(in.data(), mebibyte, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_fence(0, window);
  MPI_Put(out.data(), mebibyte, MPI_BYTE, previous, 0, mebibyte, MPI_BYTE, window);
  MPI_Win_fence(0, window);
  REQUIRE(holds(in.data(), mebibyte, static_cast<char>(next)));
  if (rank == 1) {
    MPI_Aint size = 0;
    int unit = 0;
    char* of_first = nullptr;
    MPI_Win_shared_query(window, 0, &size, &unit, &of_first);
    REQUIRE(size == mebibyte && holds(of_first, mebibyte, 1));
  }
  MPI_Win_free(&window);
}

void freeing_twice() {
  void* volatile const block = std::malloc(mebibyte);
  std::free(block);
  std::free(block);
}

void forking_on_a_shared_stack() {
  std::vector<char> stack(mebibyte);
  ucontext_t caller{};
  ucontext_t coroutine{};
  getcontext(&coroutine);
  coroutine.uc_stack = {stack.data(), 0, stack.size()};
  coroutine.uc_link = &caller;
  makecontext(
      &coroutine, [] { await_child(start_child([] {})); }, 0);
  swapcontext(&caller, &coroutine);
}

}  // namespace

int main(int argc, char** argv) {
  return testing_support::play({{"start", start},
                                {"end", end},
                                {"every_call", every_call},
                                {"left_to_the_c_library", left_to_the_c_library},
                                {"stays_private", stays_private},
                                {"resizing", resizing},
                                {"sparse_blocks", sparse_blocks},
                                {"giving_back", giving_back},
                                {"forking", forking},
                                {"forking_with_an_early_handler", forking_with_an_early_handler},
                                {"many_blocks", many_blocks},
                                {"threads", threads},
                                {"outliving_mpi", outliving_mpi},
                                {"starting_twice", starting_twice},
                                {"communicating", communicating},
                                {"freeing_twice", freeing_twice},
                                {"forking_on_a_shared_stack", forking_on_a_shared_stack}},
                               argc, argv);
}
