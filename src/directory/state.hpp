// What a directory, its allocations and its accesses share, and the collective steps on it.
#pragma once

#include <mpi.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <isomer/directory.hpp>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "directory/ballot.hpp"
#include "directory/cache.hpp"
#include "directory/hold_check.hpp"
#include "directory/memory.hpp"

namespace isomer::directory::detail {

/// A mutex whose holder can tell that another thread is waiting for it.
class WantedMutex {
 public:
  void lock() {
    if (mutex_.try_lock()) return;
    ++waiters_;
    mutex_.lock();
    --waiters_;
  }
  void unlock() { mutex_.unlock(); }
  bool is_wanted() const noexcept { return waiters_ != 0; }

 private:
  std::mutex mutex_;
  std::atomic<int> waiters_{0};
};

/// One mutex guards all of it, and every call of MPI. Nobody waits for another rank's program while
/// keeping a thread from that.
class State : public std::enable_shared_from_this<State> {
 public:
  using Lock = std::unique_lock<WantedMutex>;

  /// Collective.
  State(MPI_Comm comm, std::size_t cache_size);

  /// Once a `shared_ptr` owns it. If it is still open at MPI_Finalize, it takes a last step there.
  void watch_for_finalize();

  Lock lock() const { return Lock(mutex_); }

  /// Refuses a call that comes too late, or from a thread that may not call MPI.
  void require_open() const;
  void require_thread() const;
  bool has_window() const noexcept { return window_ != MPI_WIN_NULL; }
  bool is_open() const noexcept { return has_window() && mpi_is_running(); }

  /// Refuses unless all of the range is inside a live allocation.
  const std::shared_ptr<Memory>& memory_of(const Range& range) const;

  /// These are collective, and a refusal is every rank's.
  Range allocate(Lock& lock, std::size_t size, const Kind& kind);
  void free(Lock& lock, std::uint64_t allocation, bool even_if_held);
  void close(Lock& lock);

  /// In place of `free` or `close`, without waiting: see ballot.hpp.
  void skip_step();

  /// Whether the ranks are known to have taken different steps, so that they can take no more.
  bool is_out_of_step() const noexcept { return !disagreement_.empty(); }

  /// For a new hold that is not empty. Null unless checks are enabled.
  std::unique_ptr<HoldCheck> check_hold(const char* call, std::uint64_t allocation, Span span,
                                        const std::vector<Stretch>& stretches,
                                        bool is_mutable) const;

  /// Whether all are complete, which empties the list.
  static bool test(Requests& requests);

  /// Lets other threads in meanwhile.
  enum class For : bool { transfers, collective };
  void wait(Lock& lock, Requests& requests, For what = For::transfers) const;

  Cache cache;
  Statistics statistics;

 private:
  struct SkippedStep {
    Ballot ballot;
    Requests reduction;
  };

  /// Begins a collective call, and gives the greatest of each value.
  Ballot::Values begin_step(Lock& lock, Step step, const Ballot::Values& own);
  void settle_skipped_steps(Lock& lock);
  void take_last_step();

  template <std::size_t Count>
  std::array<std::int64_t, Count> greatest(Lock& lock, std::array<std::int64_t, Count> own) const;

  mutable WantedMutex mutex_;
  MPI_Comm comm_ = MPI_COMM_NULL;
  MPI_Win window_ = MPI_WIN_NULL;
  int rank_ = 0;
  int ranks_ = 0;
  int thread_level_ = MPI_THREAD_SINGLE;
  std::uint64_t context_ = 0;  // of the collectives on `comm_`
  bool checks_holds_ = false;
  int finalize_key_ = MPI_KEYVAL_INVALID;
  bool has_taken_last_step_ = false;
  std::shared_ptr<State> kept_until_finalize_;  // itself, once it has skipped a step
  std::list<SkippedStep> skipped_;              // the oldest first
  std::string disagreement_;
  std::map<std::uint64_t, std::shared_ptr<Memory>> allocations_;  // each hold has one more owner
};

}  // namespace isomer::directory::detail
