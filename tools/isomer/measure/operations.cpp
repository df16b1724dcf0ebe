#include "measure/operations.hpp"

#include <shmem.h>

#include <algorithm>

#include "platform/cpu.hpp"

namespace isomer::measure {

struct alignas(4 * kibibyte) Operations::Words {
  std::uint64_t signal;
  alignas(false_sharing_range) long counter;
  alignas(2 * kibibyte) long lock;  // in the second half of a page, so rank 1 is its home
};

struct Operations::Symmetric {
  std::array<Words, 17> words;  // at an unlucky address, two lines fight for a place in the cache
  Pages data;
};

Operations::Operations(Timer& timer)
    : timer_(timer),
      symmetric_(new (shmem_align(alignof(Symmetric), sizeof(Symmetric))) Symmetric{}) {
  void* base = nullptr;
  MPI_Win_allocate(8, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &window_);
}

Operations::~Operations() {
  MPI_Win_free(&window_);
  shmem_free(symmetric_);
}

double Operations::time(const Trial& trial) {
  using model::Operation;
  const int rank = shmem_my_pe();
  const int peer = 1 - rank;
  const std::size_t size = trial.size;
  const int count = static_cast<int>(size);
  Symmetric* const shared = symmetric_;
  Words* const words = &shared->words[trials_++ % shared->words.size()];
  std::byte* const from = from_->data();
  std::byte* const to = to_->data();

  const auto by_both = [&](auto step) { return timer_(trial.key(), step); };
  const auto by_one = [&](auto step) { return rank == 0 ? by_both(step) : by_both([] {}); };
  const auto one_way = [&](auto speak, auto listen) {
    return by_both([=] { take_turns(rank, speak, listen); }) / 2;
  };

  switch (trial.operation) {
    case Operation::put:
      return one_way(
          [=, this] {
            shmem_putmem_signal(&shared->data, from, size, &words->signal, signals_ + 1 - rank,
                                SHMEM_SIGNAL_SET, peer);
          },
          [=, this] { shmem_signal_wait_until(&words->signal, SHMEM_CMP_GE, ++signals_); });
    case Operation::get: return by_one([=] { shmem_getmem(to, &shared->data, size, 1); });
    case Operation::atomic:
      return by_one([=] { shmem_long_atomic_fetch_add(&words->counter, 1, 1); });
    case Operation::flush:
      return by_one([=] {
        shmem_putmem(&words->counter, from, std::min(size, sizeof words->counter), 1);
        shmem_quiet();
      });
    case Operation::fence: return by_both([this] { MPI_Win_fence(0, window_); });
    case Operation::lock:
      return by_one([=] {
        shmem_set_lock(&words->lock);
        shmem_clear_lock(&words->lock);
      });
    case Operation::eager_send:
    case Operation::long_send:
      return one_way(
          [=] { MPI_Send(from, count, MPI_BYTE, peer, 0, MPI_COMM_WORLD); },
          [=] { MPI_Recv(to, count, MPI_BYTE, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); });
    case Operation::barrier: return by_both([] { MPI_Barrier(MPI_COMM_WORLD); });
    case Operation::broadcast:  // a root that stayed the same could run ahead
      return one_way([=] { MPI_Bcast(from, count, MPI_BYTE, rank, MPI_COMM_WORLD); },
                     [=] { MPI_Bcast(to, count, MPI_BYTE, peer, MPI_COMM_WORLD); });
    case Operation::reduce:
      return by_both(
          [=] { MPI_Allreduce(from, to, count / 8, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD); });
  }
  return 0;
}

}  // namespace isomer::measure
