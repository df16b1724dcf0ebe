#include <mpi.h>

#include <cstdio>
#include <isomer/directory.hpp>
#include <memory>
#include <stdexcept>
#include <thread>

#include "mistakes.hpp"

namespace {

using isomer::directory::Access;
using isomer::directory::Allocation;
using isomer::directory::Directory;
using isomer::directory::Kind;

/// Rank 1 holds bytes 8 to 39, which have two homes, while rank 2 runs `act`.
template <class Held, class Act>
void beside_a_hold(Act act) {
  Directory directory(MPI_COMM_WORLD, 1024);
  const Allocation data = directory.allocate(96, Kind::even(32));
  Access<Held> held;
  if (me == 1) held = directory.acquire<Held>(data.pointer<char>() + 8, 32);
  MPI_Barrier(MPI_COMM_WORLD);
  if (me == 2) act(directory, data.pointer<char>());
  MPI_Barrier(MPI_COMM_WORLD);
  held.release();
  MPI_Barrier(MPI_COMM_WORLD);
  if (me == 0) directory.acquire<char>(data.range()).release();
}

void read_of_written(bool errs) {
  beside_a_hold<char>([errs](Directory& directory, auto start) {
    directory.acquire<const char>(start + (errs ? 39 : 40), 8).release();
  });
}

void write_of_read(bool errs) {
  beside_a_hold<const char>([errs](Directory& directory, auto start) {
    directory.acquire<const char>(start, 96).release();
    directory.request<char>(start, errs ? 9 : 8).release();
  });
}

/// The second hold is another thread's, if the thread level allows that.
void own_holds(bool errs) {
  beside_a_hold<char>([errs](Directory& directory, auto start) {
    Access<char> first = directory.acquire<char>(start + 64, 8);
    if (!errs) first.release();
    const auto second = [&] { directory.acquire<char>(start + 70, 8).release(); };
    int level = 0;
    MPI_Query_thread(&level);
    level >= MPI_THREAD_SERIALIZED ? std::thread(second).join() : second();
  });
}

void skipped_allocate(bool errs) {
  Directory directory(MPI_COMM_WORLD, 1024);
  int word = 0;
  if (errs) MPI_Recv(&word, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  const Allocation data = directory.allocate(96);
}

/// With threads, rank 1 allocates only once it has seen what a second thread of rank 0 writes while
/// the first waits for it. Nothing but the directory calls MPI, and the holds race on purpose.
void write_beside_allocate(bool /*errs*/) {
  int level = 0;
  MPI_Query_thread(&level);
  if (level < MPI_THREAD_SERIALIZED) return;
  Directory directory(MPI_COMM_WORLD, 1024);
  const Allocation flag = directory.allocate(1, Kind::even().on({1}));
  std::thread writer([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    if (me == 0) directory.acquire<char>(flag.range())[0] = 1;
  });
  while (me == 1 && directory.acquire<const char>(flag.range())[0] == 0) std::this_thread::yield();
  const Allocation next = directory.allocate(1);
  writer.join();
}

/// The other ranks are in the destructors. In the twin all ranks throw, and first go on.
void lone_exception(bool errs) try {
  Directory directory(MPI_COMM_WORLD, 1024);
  try {
    const Allocation lost = directory.allocate(96);
    throw std::logic_error("on all ranks");
  } catch (const std::logic_error&) {
  }
  const Allocation data = directory.allocate(96);
  int any_errs = errs ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, &any_errs, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  if (errs || any_errs == 0) throw std::domain_error("caught below");
} catch (const std::domain_error&) {
}

/// The other ranks are in a call that can throw.
void exception_beside_allocate(bool errs) try {
  Directory directory(MPI_COMM_WORLD, 1024);
  const Allocation first = directory.allocate(96);
  if (errs) throw std::domain_error("caught below");
  const Allocation second = directory.allocate(96);
} catch (const isomer::directory::Error& error) {
  std::puts(error.what());
} catch (const std::domain_error&) {
}

/// The other ranks' directory outlives MPI.
void exception_beside_finalize(bool errs) try {
  static std::unique_ptr<Directory> kept;
  auto directory = std::make_unique<Directory>(MPI_COMM_WORLD, 1024);
  if (errs) throw std::domain_error("caught below");
  kept = std::move(directory);
} catch (const std::domain_error&) {
}

}  // namespace

Scenarios directory_scenarios() {
  return {
      {"read_of_written", read_of_written},
      {"write_of_read", write_of_read},
      {"own_holds", own_holds},
      {"skipped_allocate", skipped_allocate},
      {"write_beside_allocate", write_beside_allocate},
      {"exception_beside_finalize", exception_beside_finalize},
      {"lone_exception", lone_exception},
      {"exception_beside_allocate", exception_beside_allocate},
  };
}
