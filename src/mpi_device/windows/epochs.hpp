// When a rank may access which members of a window, and the calls that change that.
#pragma once

#include <atomic>
#include <mutex>
#include <span>
#include <vector>

#include "mpi_device/windows/locks.hpp"
#include "util/sparse_map.hpp"

namespace isomer::device {

/// The fast path of a flush: the member is locked and on this node, and no message is outstanding.
[[gnu::always_inline]] inline bool try_plain_flush(Window& window, int member, rma::Depth depth) {
  const Window::Neighbour* const near = window.neighbour(member);
  if (near == nullptr || !near->has_plain_flush.load(std::memory_order_relaxed) ||
      window.contexts().has_outstanding(depth)) [[unlikely]] {
    return false;
  }
  // A full fence: our stores must be visible everywhere before any later load is answered.
  depth == rma::Depth::everything ? std::atomic_thread_fence(std::memory_order_seq_cst)
                                  : rma::finish_loads();
  return true;
}

/// A call out of turn fails, and changes nothing. Threads may lock different members side by side.
/// `is_assured` is the program's promise that there is nothing to wait for: MPI_MODE_NOCHECK.
class Epochs {
 public:
  Epochs(Window& window, bool has_two_level_locks) noexcept
      : window_(window),
        locks_(window, has_two_level_locks),
        has_plain_flushes_(!is_oversubscribed() && !window.is_dynamic() && !window.check()),
        has_plain_locks_(has_plain_flushes_ && locks_.has_mapped_words()) {}

  /// `barrier()` is one among the window's members.
  template <class Barrier>
  void fence(bool opens_epoch, Barrier barrier) {
    const bool opens_all = begin_fence(opens_epoch);
    barrier();
    if (WindowCheck* const check = window_.check()) check->leave_fence();
    if (opens_all) set_all_open(true);
    window_.raise_refusals();
  }

  /// These cost one notification for each neighbour, whatever the size of the window.
  void post(std::span<const int> origins, bool is_assured);
  void start(std::span<const int> targets, bool is_assured);
  void complete();
  void wait();
  bool test();

  void lock(int member, HeldLock hold, bool is_assured);
  void unlock(int member);

  /// Their fast paths: one thread takes one free lock on this node, and sends no message under it.
  [[gnu::always_inline]] bool try_plain_lock(int member, HeldLock hold) {
    Window::Neighbour* const near = plain_neighbour(member);
    if (near == nullptr || access_ != Access::none) return false;
    Held& held = held_[member];
    if (!locks_.try_lock_mapped(*near->control, hold)) return false;
    held = {Held::Stage::acquired, hold, false};
    held_count_ = 1;
    access_.store(Access::lock, std::memory_order_relaxed);
    near->set_open(true, true);
    return true;
  }

  [[gnu::always_inline]] bool try_plain_unlock(int member) {
    Window::Neighbour* const near = plain_neighbour(member);
    if (near == nullptr || held_count_ != 1 || window_.contexts().has_outstanding()) return false;
    Held& held = held_[member];
    if (held.stage != Held::Stage::acquired || held.is_assured) return false;
    const HeldLock hold = held.hold;
    held = {};
    held_count_ = 0;
    access_.store(Access::none, std::memory_order_relaxed);
    near->set_open(false, false);
    locks_.unlock_mapped(*near->control, hold);
    return true;
  }

  void lock_all(bool is_assured);
  void unlock_all();

  void flush(int member, rma::Depth depth);
  void flush_all(rma::Depth depth);
  void sync();

  /// Fails outside an access epoch for `member`. Takes its lock if `lock_all` has left that open.
  [[gnu::always_inline]] void require_access(int member) {
    if (reaches_all_.load(std::memory_order_acquire)) return;
    const Window::Neighbour* const near = window_.neighbour(member);
    if (near == nullptr || !near->is_open.load(std::memory_order_acquire)) [[unlikely]] {
      require_own_epoch(member);
    }
  }
  bool is_passive() const noexcept { return access_ >= Access::lock; }

  /// Fails if an epoch is open. Otherwise the window may be destroyed, after a barrier.
  void close();

 private:
  enum class Access { none, fence, start, lock, lock_all };

  struct Held {
    enum class Stage : std::uint8_t { free, awaited, acquired } stage = Stage::free;
    HeldLock hold = HeldLock::shared;
    bool is_assured = false;
  };

  struct Arrivals {
    Arrivals() noexcept {}  // NOLINT(modernize-use-equals-default): that would clear the links

    bool have_all_come() const noexcept { return completions.has_reached(1); }

    notify::Expectation expectation;
    CountingCallback completions;
  };

  [[gnu::always_inline]] Window::Neighbour* plain_neighbour(int member) const noexcept {
    Window::Neighbour* const near = window_.neighbour(member);
    const bool is_plain = has_plain_locks_ && !calls_are_concurrent();
    return is_plain && near != nullptr && near->control != nullptr ? near : nullptr;
  }

  std::unique_lock<std::mutex> guard() const;
  void begin(Access access);
  void require(Access access, const char* opener) const;
  void require_passive() const;
  void require_own_epoch(int member);
  void acquire(int member, Held& held, bool holds_another);
  bool begin_fence(bool opens_epoch);
  void set_open(Window::Neighbour* near, bool is_open) const noexcept;
  void set_all_open(bool is_open) noexcept;
  void expect(Arrivals& arrivals, Notice kind, int source, std::size_t count);
  template <class Selects>
  void finish_where(Selects selects, rma::Depth depth);
  void await(Arrivals& arrivals);
  void finish_all(rma::Depth depth);
  void finish(int member, rma::Depth depth);

  Window& window_;
  Locks locks_;
  bool has_plain_flushes_;
  bool has_plain_locks_;
  mutable std::mutex mutex_;  // taken only if calls can be concurrent; nobody waits with it
  std::atomic<Access> access_{Access::none};
  std::atomic<bool> reaches_all_{false};  // release and acquire, as `Neighbour::open_size`
  bool all_is_assured_ = false;
  SparseMap<Held> held_;  // by member
  int held_count_ = 0;
  std::vector<int> targets_;             // sorted
  std::optional<Arrivals> completions_;  // during an exposure epoch
};

}  // namespace isomer::device
