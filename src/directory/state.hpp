// What a directory, its allocations and its accesses share, and the collective steps on it.
#pragma once

#include <mpi.h>

#include <array>
#include <cstdint>
#include <isomer/directory.hpp>
#include <map>
#include <memory>
#include <mutex>

#include "directory/cache.hpp"
#include "directory/memory.hpp"

namespace isomer::directory::detail {

/// One mutex guards all of it, and every call of MPI. Nobody waits for another rank's program while
/// holding that.
class State {
 public:
  using Lock = std::unique_lock<std::mutex>;

  /// Collective.
  State(MPI_Comm comm, std::size_t cache_size);

  int rank() const noexcept { return rank_; }
  Lock lock() const { return Lock(mutex_); }

  /// Refuses a call that comes too late, or from a thread that may not call MPI.
  void require_open() const;
  void require_thread() const;
  bool is_open() const noexcept { return window_ != MPI_WIN_NULL && mpi_is_running(); }

  /// Refuses unless all of the range is inside a live allocation.
  const std::shared_ptr<Memory>& memory_of(const Range& range) const;

  /// These are collective, and a refusal is every rank's.
  Range allocate(Lock& lock, std::size_t size, const Kind& kind);
  void free(Lock& lock, std::uint64_t allocation, bool even_if_held);
  void close(Lock& lock);

  /// Whether all are complete, which empties the list.
  static bool test(Requests& requests);

  /// Lets other threads in meanwhile.
  static void wait(Lock& lock, Requests& requests);

  Cache cache;
  Statistics statistics;

 private:
  template <std::size_t Count>
  std::array<std::int64_t, Count> greatest(Lock& lock, std::array<std::int64_t, Count> own) const;

  mutable std::mutex mutex_;
  MPI_Comm comm_ = MPI_COMM_NULL;
  MPI_Win window_ = MPI_WIN_NULL;
  int rank_ = 0;
  int ranks_ = 0;
  bool serves_any_thread_ = false;
  std::map<std::uint64_t, std::shared_ptr<Memory>> allocations_;  // each hold has one more owner
};

}  // namespace isomer::directory::detail
