#include "mpi_device/windows/epochs.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "checks/leniency.hpp"
#include "mpi_device/windows/misuse.hpp"
#include "progress/per_thread.hpp"
#include "strict/delays.hpp"

namespace isomer::device {
namespace {

using rma::Depth;

constexpr auto out_of_turn = Misuse::Kind::synchronization;

/// Programs spin on flush and sync. On an oversubscribed node they must let their peers have the
/// core.
[[gnu::always_inline]] inline void yield_now_and_then() {
  struct Calls {
    unsigned count;
  };
  if (is_oversubscribed() && ++per_thread<Calls>().count % 16 == 0) poll_once();
}

/// Comes first in every call that completes operations.
template <class Selects>
[[gnu::always_inline]] inline void end_delays(Window& window, Selects selects,
                                              Depth depth = Depth::everything) {
  using strict::Completion;
  if (!strict::enabled) return;
  strict::complete(&window, selects,
                   depth == Depth::everything ? Completion::remote : Completion::local);
}

}  // namespace

[[gnu::always_inline]] inline std::unique_lock<std::mutex> Epochs::guard() const {
  return calls_are_concurrent() ? std::unique_lock(mutex_) : std::unique_lock<std::mutex>();
}

/// A fence opens an epoch only if operations follow it, so any other may begin after one.
[[gnu::always_inline]] inline void Epochs::begin(Access access) {
  static constexpr std::array openers{"", "", "MPI_Win_start", "MPI_Win_lock", "MPI_Win_lock_all"};
  const Access current = access_;
  if (current > Access::fence && !(current == Access::lock && access == Access::lock)) {
    fail(out_of_turn, "the epoch that {} began is still open",
         openers.at(static_cast<std::size_t>(current)));
  }
  if (current == Access::fence && access != Access::fence) set_all_open(false);
  access_.store(access, std::memory_order_relaxed);  // the mutex orders it, where anything must
  if (WindowCheck* const check = window_.check()) check->begin_access(access >= Access::lock);
}

void Epochs::require(Access access, const char* opener) const {
  if (access_ != access) fail(out_of_turn, "there is no epoch that {} began", opener);
}

void Epochs::require_passive() const {
  if (!is_passive()) fail(out_of_turn, "this rank holds no lock on the window");
}

[[gnu::always_inline]] inline void Epochs::set_open(Window::Neighbour* near,
                                                    bool is_open) const noexcept {
  if (near != nullptr) near->set_open(is_open, access_ >= Access::lock && has_plain_flushes_);
}

void Epochs::set_all_open(bool is_open) noexcept {
  for (Window::Neighbour& near : window_.neighbours()) set_open(&near, is_open);
  reaches_all_.store(is_open, std::memory_order_release);
}

template <class Selects>
[[gnu::always_inline]] inline void Epochs::finish_where(Selects selects, Depth depth) {
  if (window_.contexts().has_outstanding(depth)) window_.contexts().complete(selects, depth);
  send_held_messages();
  // As in `try_plain_flush`.
  depth == Depth::everything ? std::atomic_thread_fence(std::memory_order_seq_cst)
                             : rma::finish_loads();
}

void Epochs::finish_all(Depth depth) { finish_where(rma::every_process, depth); }

void Epochs::finish(int member, Depth depth) {
  finish_where(rma::only(window_.process_of(member)), depth);
}

[[gnu::always_inline]] inline void Epochs::expect(Arrivals& arrivals, Notice kind, int source,
                                                  std::size_t count) {
  arrivals.expectation.key = {static_cast<std::uint32_t>(kind), source, 0};
  arrivals.expectation.missing = count;
  arrivals.expectation.done = &arrivals.completions;
  const ProgressGuard progress;
  window_.own_side().notifications().expect(arrivals.expectation);
}

[[gnu::always_inline]] inline void Epochs::await(Arrivals& arrivals) {
  const auto describe = [&](Awaited& awaited) {
    const int source = arrivals.expectation.key.source;
    awaited.what = "an epoch on " + window_.name_in_waits();
    if (source != matching::any_source) awaited.ranks = {window_.process_of(source)};
  };
  wait_until([&] { return arrivals.have_all_come(); }, describe);
}

void Epochs::close() {
  locks_.give_up_kept_lock();
  begin_fence(false);
}

bool Epochs::begin_fence(bool opens_epoch) {
  if (completions_) fail(out_of_turn, "the epoch that MPI_Win_post began is still open");
  const bool was_open = access_ == Access::fence;
  begin(opens_epoch ? Access::fence : Access::none);
  end_delays(window_, rma::every_process);
  if (WindowCheck* const check = window_.check()) check->enter_fence();
  // The barrier orders stores by itself.
  if (window_.contexts().has_outstanding()) window_.contexts().complete(rma::every_process);
  return opens_epoch && !was_open;
}

void Epochs::post(std::span<const int> origins, bool is_assured) {
  if (completions_) fail(out_of_turn, "the epoch that MPI_Win_post began is still open");
  if (!is_assured) {
    for (const int origin : origins) window_.notify(origin, Notice::posted);
    send_held_messages();
  }
  expect(completions_.emplace(), Notice::completed, matching::any_source, origins.size());
}

void Epochs::start(std::span<const int> targets, bool is_assured) {
  begin(Access::start);
  targets_.assign(targets.begin(), targets.end());
  if (targets_.size() > 1) std::ranges::sort(targets_);
  for (const int target : targets_) {
    if (!is_assured) {
      Arrivals post;
      expect(post, Notice::posted, target, 1);
      await(post);
    }
    set_open(window_.neighbour(target), true);
  }
}

void Epochs::complete() {
  require(Access::start, "MPI_Win_start");
  end_delays(window_, rma::every_process);
  if (WindowCheck* const check = window_.check()) check->close_access();
  window_.contexts().join(rma::every_process);
  // Each notification follows the operations on its target, so nothing else need be confirmed.
  for (const int target : targets_) {
    set_open(window_.neighbour(target), false);
    window_.notify(target, Notice::completed);
  }
  access_.store(Access::none, std::memory_order_relaxed);
  const Depth depth = window_.is_dynamic() ? Depth::everything : Depth::fetched_values;
  if (window_.is_dynamic() || window_.contexts().has_outstanding(depth)) finish_all(depth);
  send_held_messages();
  window_.raise_refusals();
}

void Epochs::wait() {
  if (!completions_) fail(out_of_turn, "there is no epoch that MPI_Win_post began");
  await(*completions_);
  completions_.reset();
  if (WindowCheck* const check = window_.check()) check->close_exposure();
}

bool Epochs::test() {
  send_held_messages();
  if (completions_ && !completions_->have_all_come()) poll_once();
  if (completions_ && !completions_->have_all_come()) return false;
  wait();
  return true;
}

[[gnu::always_inline]] inline void Epochs::acquire(int member, Held& held, bool holds_another) {
  if (!held.is_assured) locks_.lock(member, held.hold, holds_another);
  const auto locked = guard();
  held.stage = Held::Stage::acquired;
  set_open(window_.neighbour(member), true);
}

void Epochs::lock(int member, HeldLock hold, bool is_assured) {
  auto locked = guard();
  begin(Access::lock);
  Held& held = held_[member];
  if (held.stage != Held::Stage::free) {
    fail(out_of_turn, "this rank already holds the lock on rank {}", member);
  }
  held = {Held::Stage::awaited, hold, is_assured};
  const bool holds_another = held_count_++ != 0;
  locked = {};
  acquire(member, held, holds_another);
}

void Epochs::unlock(int member) {
  auto locked = guard();
  if (access_ != Access::lock || held_[member].stage != Held::Stage::acquired) {
    fail(out_of_turn, "this rank has not locked rank {} with MPI_Win_lock", member);
  }
  const Held held = std::exchange(held_[member], {});
  set_open(window_.neighbour(member), false);
  if (--held_count_ == 0) access_.store(Access::none, std::memory_order_relaxed);
  locked = {};

  end_delays(window_, rma::only(window_.process_of(member)));
  if (WindowCheck* const check = window_.check()) check->forget_writes(member);
  // On this node the lock is let go by a store, which would overtake messages.
  const bool is_near = window_.control_of(member) != nullptr;
  if (is_near && (held.is_assured || window_.contexts().has_outstanding())) {
    finish(member, Depth::everything);
  }
  if (!is_near) window_.contexts().join(rma::only(window_.process_of(member)));
  if (!held.is_assured) locks_.unlock(member, held.hold);
  if (!is_near) finish(member, Depth::everything);
  yield_now_and_then();
  window_.raise_refusals();
}

void Epochs::lock_all(bool is_assured) {
  begin(Access::lock_all);
  all_is_assured_ = is_assured;
  if (!is_assured && !locks_.has_two_levels()) {
    return require_own_epoch(window_.members().own);  // loads and stores make no demand
  }
  if (!is_assured) locks_.lock_all();
  set_all_open(true);
}

void Epochs::unlock_all() {
  require(Access::lock_all, "MPI_Win_lock_all");
  end_delays(window_, rma::every_process);
  set_all_open(false);
  access_.store(Access::none, std::memory_order_relaxed);
  finish_all(Depth::everything);
  if (WindowCheck* const check = window_.check()) check->forget_all_writes();
  if (!all_is_assured_ && locks_.has_two_levels()) locks_.unlock_all();
  for (auto& [member, held] : held_) {
    if (std::exchange(held, {}).stage != Held::Stage::free) locks_.unlock(member, HeldLock::shared);
  }
  send_held_messages();
  yield_now_and_then();
  window_.raise_refusals();
}

void Epochs::require_own_epoch(int member) {
  auto locked = guard();
  if (access_ == Access::start
          ? std::ranges::binary_search(targets_, member)
          : access_ == Access::lock && held_[member].stage != Held::Stage::free) {
    return;
  }
  if (access_ != Access::lock_all) fail(out_of_turn, "no access epoch for rank {} is open", member);
  Held& held = held_[member];
  if (held.stage == Held::Stage::acquired) return;
  const bool is_first = std::exchange(held.stage, Held::Stage::awaited) == Held::Stage::free;
  locked = {};
  if (is_first) return acquire(member, held, true);
  wait_until([&] {
    const auto again = guard();
    return held.stage == Held::Stage::acquired;
  });
}

void Epochs::flush(int member, Depth depth) {
  require_passive();
  if (checks::enabled && access_ == Access::lock) {
    const auto locked = guard();
    if (held_[member].stage == Held::Stage::free)
      checks::tolerate("a flush names the window's rank {}, which this rank has not locked",
                       member);
  }
  end_delays(window_, rma::only(window_.process_of(member)), depth);
  finish(member, depth);
  if (window_.check() && depth == Depth::everything) window_.check()->forget_writes(member);
  yield_now_and_then();
  window_.raise_refusals();
}

void Epochs::flush_all(Depth depth) {
  require_passive();
  end_delays(window_, rma::every_process, depth);
  finish_all(depth);
  if (window_.check() && depth == Depth::everything) window_.check()->forget_all_writes();
  yield_now_and_then();
  window_.raise_refusals();
}

void Epochs::sync() {
  std::atomic_thread_fence(std::memory_order_seq_cst);  // orders this rank's loads and stores
  yield_now_and_then();
}

}  // namespace isomer::device
