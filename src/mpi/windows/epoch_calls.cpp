// The calls that open, complete and close epochs.
#include <algorithm>

#include "checks/leniency.hpp"
#include "collectives/blocking.hpp"
#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/groups/group.hpp"
#include "mpi/windows/window.hpp"
#include "util/small_array.hpp"

namespace isomer::mpi {
namespace {

using rma::Depth;

constexpr int store_promises = MPI_MODE_NOSTORE | MPI_MODE_NOPUT;

/// Returns whether MPI_MODE_NOCHECK is among the assertions.
bool check_assertions(int given, int allowed) {
  if ((given & ~allowed) != 0) fail(MPI_ERR_ASSERT, "assertion {} does not apply here", given);
  return (given & MPI_MODE_NOCHECK) != 0;
}

[[gnu::always_inline]] inline device::HeldLock hold_for(int lock_type) {
  if (lock_type == MPI_LOCK_SHARED) return device::HeldLock::shared;
  if (lock_type == MPI_LOCK_EXCLUSIVE) return device::HeldLock::exclusive;
  fail(MPI_ERR_LOCKTYPE, "{} is neither MPI_LOCK_SHARED nor MPI_LOCK_EXCLUSIVE", lock_type);
}

/// The group's members, by their ranks in the window.
class Neighbours {
 public:
  Neighbours(Window& window, MPI_Group group) : Neighbours(window, group_of(group).ranks()) {}
  operator std::span<const int>() const noexcept { return members_.span(); }

 private:
  Neighbours(Window& window, const RankList& ranks)
      : members_(static_cast<std::size_t>(ranks.size())) {
    std::ranges::transform(ranks, members_.data(),
                           [&](int rank) { return window.member_for(rank); });
  }

  SmallArray<int, 32> members_;
};

/// Locks work whatever the hint says.
void check_promise_of_no_locks(const Window& window) {
  if (!window.allows_locks())
    checks::tolerate("this rank locks its own part of a window that has no_locks=true");
}

[[gnu::noinline]] void flush_in_general(Window& window, int rank, Depth depth) {
  if (window.checked_rank(rank) != MPI_PROC_NULL) window.epochs.flush(rank, depth);
}

[[gnu::noinline]] void lock_in_general(Window& window, int lock_type, int rank, int assertions) {
  const device::HeldLock hold = hold_for(lock_type);
  const bool is_assured = check_assertions(assertions, MPI_MODE_NOCHECK);
  // A rank's promise of no locks is about its own part, and an assured epoch takes none.
  if (!is_assured && rank == window.group().own_index()) check_promise_of_no_locks(window);
  if (window.checked_rank(rank) != MPI_PROC_NULL) window.epochs.lock(rank, hold, is_assured);
}

[[gnu::noinline]] void unlock_in_general(Window& window, int rank) {
  if (window.checked_rank(rank) != MPI_PROC_NULL) window.epochs.unlock(rank);
}

[[gnu::always_inline]] inline void flush(MPI_Win win, int rank, Depth depth) {
  Window& window = window_of(win);
  if (!device::try_plain_flush(window.memory, rank, depth)) flush_in_general(window, rank, depth);
}

}  // namespace

ISOMER_MPI_CALL(Win_fence, (int assertions, MPI_Win win), win, {
  Window& window = window_of(win);
  check_assertions(assertions,
                   store_promises | MPI_MODE_NOPRECEDE | MPI_MODE_NOSUCCEED | MPI_MODE_NOCHECK);
  window.epochs.fence((assertions & MPI_MODE_NOSUCCEED) == 0, [&] { window.meet(); });
})

ISOMER_MPI_CALL(Win_post, (MPI_Group group, int assertions, MPI_Win win), win, {
  Window& window = window_of(win);
  window.epochs.post(Neighbours(window, group),
                     check_assertions(assertions, store_promises | MPI_MODE_NOCHECK));
})

ISOMER_MPI_CALL(Win_start, (MPI_Group group, int assertions, MPI_Win win), win, {
  Window& window = window_of(win);
  window.epochs.start(Neighbours(window, group), check_assertions(assertions, MPI_MODE_NOCHECK));
})

ISOMER_MPI_CALL(Win_complete, (MPI_Win win), win, { window_of(win).epochs.complete(); })
ISOMER_MPI_CALL(Win_wait, (MPI_Win win), win, { window_of(win).epochs.wait(); })

ISOMER_MPI_CALL(Win_test, (MPI_Win win, int* flag), win, {
  int& is_over = required(flag, "flag");
  is_over = window_of(win).epochs.test();
})

ISOMER_MPI_CALL(Win_lock, (int lock_type, int rank, int assertions, MPI_Win win), win, {
  Window& window = window_of(win);
  if (assertions != 0 || !window.allows_locks() ||
      !window.epochs.try_plain_lock(rank, hold_for(lock_type))) {
    lock_in_general(window, lock_type, rank, assertions);
  }
})

ISOMER_MPI_CALL(Win_unlock, (int rank, MPI_Win win), win, {
  Window& window = window_of(win);
  if (!window.epochs.try_plain_unlock(rank)) unlock_in_general(window, rank);
})

ISOMER_MPI_CALL(Win_lock_all, (int assertions, MPI_Win win), win, {
  Window& window = window_of(win);
  const bool is_assured = check_assertions(assertions, MPI_MODE_NOCHECK);
  if (!is_assured) check_promise_of_no_locks(window);
  window.epochs.lock_all(is_assured);
})

ISOMER_MPI_CALL(Win_unlock_all, (MPI_Win win), win, { window_of(win).epochs.unlock_all(); })

ISOMER_MPI_CALL(Win_flush, (int rank, MPI_Win win), win, { flush(win, rank, Depth::everything); })
ISOMER_MPI_CALL(Win_flush_local, (int rank, MPI_Win win), win,
                { flush(win, rank, Depth::fetched_values); })
ISOMER_MPI_CALL(Win_flush_all, (MPI_Win win), win,
                { window_of(win).epochs.flush_all(Depth::everything); })
ISOMER_MPI_CALL(Win_flush_local_all, (MPI_Win win), win,
                { window_of(win).epochs.flush_all(Depth::fetched_values); })
ISOMER_MPI_CALL(Win_sync, (MPI_Win win), win, { window_of(win).epochs.sync(); })

}  // namespace isomer::mpi
