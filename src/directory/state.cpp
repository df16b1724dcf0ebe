#include "directory/state.hpp"

#include <atomic>
#include <exception>
#include <thread>
#include <utility>

#include "directory/refusal.hpp"

namespace isomer::directory::detail {
namespace {

/// Numbers are never used again, even by another directory, so a stale range finds nothing.
std::atomic<std::int64_t> last_allocation_number{0};

constexpr std::int64_t nobody = -1;

}  // namespace

State::State(MPI_Comm comm, std::size_t cache_size) : cache(cache_size) {
  if (!mpi_is_running()) refuse("MPI is not running");
  if (comm == MPI_COMM_NULL) refuse("the communicator is MPI_COMM_NULL");
  int is_inter = 0;
  MPI_Comm_test_inter(comm, &is_inter);
  if (is_inter != 0) refuse("the communicator is an intercommunicator");
  int level = 0;
  MPI_Query_thread(&level);
  serves_any_thread_ = level >= MPI_THREAD_SERIALIZED;

  MPI_Comm_dup(comm, &comm_);
  MPI_Comm_set_errhandler(comm_, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_set_name(comm_, "directory");
  MPI_Comm_rank(comm_, &rank_);
  MPI_Comm_size(comm_, &ranks_);
  MPI_Win_create_dynamic(MPI_INFO_NULL, comm_, &window_);
  MPI_Win_lock_all(MPI_MODE_NOCHECK, window_);
}

void State::require_open() const {
  if (!mpi_is_running()) refuse("MPI has been finalized");
  if (window_ == MPI_WIN_NULL) refuse("the directory has been destroyed");
  require_thread();
}

void State::require_thread() const {
  int is_main = 1;
  if (!serves_any_thread_ && mpi_is_running()) MPI_Is_thread_main(&is_main);
  if (is_main == 0) refuse("this thread needs MPI_THREAD_SERIALIZED or MPI_THREAD_MULTIPLE");
}

const std::shared_ptr<Memory>& State::memory_of(const Range& range) const {
  require_open();
  const auto found = allocations_.find(range.allocation);
  if (found == allocations_.end()) {
    refuse("allocation {} has been freed, or is not this directory's", range.allocation);
  }
  const std::size_t size = found->second->placement().size();
  if (range.offset > size || range.size > size - range.offset) {
    refuse("the {} bytes at offset {} are not within the {} of allocation {}", range.size,
           static_cast<std::int64_t>(range.offset), size, range.allocation);
  }
  return found->second;
}

bool State::test(Requests& requests) {
  int is_done = 0;
  MPI_Testall(static_cast<int>(requests.size()), requests.data(), &is_done, MPI_STATUSES_IGNORE);
  if (is_done != 0) requests.clear();
  return is_done != 0;
}

void State::wait(Lock& lock, Requests& requests) {
  while (!test(requests)) {
    lock.unlock();
    std::this_thread::yield();
    lock.lock();
  }
}

template <std::size_t Count>
std::array<std::int64_t, Count> State::greatest(Lock& lock,
                                                std::array<std::int64_t, Count> own) const {
  Requests reduction(1);
  MPI_Iallreduce(MPI_IN_PLACE, own.data(), Count, MPI_INT64_T, MPI_MAX, comm_, reduction.data());
  wait(lock, reduction);
  return own;
}

Range State::allocate(Lock& lock, std::size_t size, const Kind& kind) {
  require_open();
  const std::int64_t number = greatest<1>(lock, {++last_allocation_number})[0];
  for (std::int64_t last = last_allocation_number;
       last < number && !last_allocation_number.compare_exchange_weak(last, number);) {
  }

  std::shared_ptr<Memory> memory;
  std::exception_ptr failure;
  try {
    lock.unlock();  // the kind's rule is the program's code
    Placement placement(kind, size, ranks_);
    lock.lock();
    memory = std::make_shared<Memory>(window_, rank_, number, std::move(placement));
  } catch (...) {
    failure = std::current_exception();
    if (!lock) lock.lock();
  }
  const auto print = static_cast<std::int64_t>(memory ? memory->placement().fingerprint() : 0);
  const auto [failed, highest, not_lowest] =
      greatest<3>(lock, {failure ? rank_ : nobody, print, ~print});
  if (failure) std::rethrow_exception(failure);
  if (failed != nobody) refuse("rank {} could not allocate its part of {} bytes", failed, size);
  if (highest != ~not_lowest) {
    refuse("the size or the kind differs between ranks; this one asks for {} bytes in pieces of {}",
           size, memory->placement().piece_size());
  }

  const Memory::Part own = memory->own_part();
  std::vector<Memory::Part> parts(static_cast<std::size_t>(ranks_));
  Requests gathering(1);
  MPI_Iallgather(&own, 2, MPI_AINT, parts.data(), 2, MPI_AINT, comm_, gathering.data());
  wait(lock, gathering);
  memory->set_parts(std::move(parts));
  allocations_[memory->number()] = memory;
  return {memory->number(), 0, size};
}

void State::free(Lock& lock, std::uint64_t allocation, bool even_if_held) {
  const bool is_held = memory_of({allocation, 0, 0}).use_count() > 1;
  const auto number = static_cast<std::int64_t>(allocation);
  const auto [holder, highest, not_lowest] =
      greatest<3>(lock, {is_held && !even_if_held ? rank_ : nobody, number, ~number});
  if (highest != ~not_lowest) {
    refuse("one rank frees allocation {} while another frees {}", ~not_lowest, highest);
  }
  if (holder != nobody)
    refuse("rank {} has yet to release a part of allocation {}", holder, number);

  // From here on this rank starts no transfer, and once all have met, none is under way.
  const std::shared_ptr<Memory> memory = allocations_.extract(allocation).mapped();
  memory->retire();
  MPI_Win_flush_all(window_);
  greatest<1>(lock, {0});
  cache.forget(allocation);
  memory->detach();
}

void State::close(Lock& lock) {
  require_open();
  for (const auto& [number, memory] : allocations_) memory->retire();
  MPI_Win_unlock_all(window_);
  greatest<1>(lock, {0});
  for (const auto& [number, memory] : std::exchange(allocations_, {})) {
    cache.forget(number);
    memory->detach();
  }
  MPI_Win_free(&window_);
  MPI_Comm_free(&comm_);
}

}  // namespace isomer::directory::detail
