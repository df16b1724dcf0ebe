#include "mpi_device/windows/kept_lock.hpp"

#include <algorithm>
#include <utility>

namespace isomer::device {
namespace {

constexpr unsigned longest_streak_to_keep = 1024;
constexpr matching::Key recall_key{static_cast<std::uint32_t>(Notice::recalled), 0, 0};

}  // namespace

KeptLock::~KeptLock() {
  const ProgressGuard guard;
  if (recall_.missing != 0) window_.own_side().notifications().cancel(recall_);
}

bool KeptLock::try_resume(int member) {
  const ProgressGuard guard;
  if (state_ != State::kept || member != member_) return false;
  state_ = State::in_use;
  return true;
}

bool KeptLock::try_keep(int member) {
  {
    const ProgressGuard guard;
    if (member == member_ && state_ != State::none) return keep_unless_recalled();
    streak_ = std::exchange(streak_member_, member) == member ? streak_ + 1 : 1;
    if (streak_ < streak_to_keep_ || state_ > State::kept) return false;
  }
  give_up();
  {
    const ProgressGuard guard;
    if (state_ != State::none) return false;  // another thread was quicker
    // No recall may release the lock before our name has left, or that could replace the next one.
    state_ = State::in_use;
    member_ = member;
    if (recall_.missing == 0) listen();
  }
  const auto name = static_cast<std::uint64_t>(window_.members().own) + 1;
  window_.send_to_control(member, offsetof(Control, keeper), rma::AtomicOp::set, name, nullptr);
  const ProgressGuard guard;
  return keep_unless_recalled();
}

bool KeptLock::keep_unless_recalled() noexcept {
  state_ = state_ == State::in_use ? State::kept : State::none;
  return state_ == State::kept;
}

void KeptLock::give_up() {
  int member = -1;
  std::uint64_t share = 0;
  {
    const ProgressGuard guard;
    if (member_ < 0 || state_ > State::kept) return;
    if (std::exchange(state_, State::none) == State::kept) share = one_exclusive;
    member = std::exchange(member_, -1);
  }
  window_.send_to_control(member, offsetof(Control, lock), rma::AtomicOp::add, -share, nullptr);
}

void KeptLock::recall_from(std::uint64_t keeper) {
  const int member = static_cast<int>(keeper - 1);
  rma::Context& context = window_.contexts().main();
  notify::send(context, window_.process_of(member), {window_.member(member).region, recall_key});
  // Waiting for it is what rouses a keeper that computes.
  context.complete(rma::only(window_.process_of(member)));
}

void KeptLock::listen() {
  recall_.key = recall_key;
  recall_.missing = 1;
  recall_.done = this;
  window_.own_side().notifications().expect(recall_);
}

/// A recall may be meant for a lock that has since been let go. Heeding it does no harm.
void KeptLock::on_complete() {
  listen();
  streak_ = 0;
  streak_to_keep_ = std::min(2 * streak_to_keep_, longest_streak_to_keep);
  if (state_ == State::in_use) state_ = State::recalled;
  if (state_ != State::kept) return;
  state_ = State::none;
  rma::post_untracked_atomic(window_.process_of(member_),
                             {window_.member(member_).control_region, offsetof(Control, lock)},
                             {-one_exclusive, 0, rma::AtomicOp::add, sizeof one_exclusive});
}

}  // namespace isomer::device
