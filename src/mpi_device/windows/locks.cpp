#include "mpi_device/windows/locks.hpp"

#include "base/error.hpp"
#include "base/wait.hpp"

namespace isomer::device {

using rma::AtomicOp;

Locks::Word Locks::word_of(int member, std::size_t offset) const noexcept {
  auto* const words = reinterpret_cast<std::uint64_t*>(window_.control_of(member));
  return {member, offset, words != nullptr ? words + offset / sizeof *words : nullptr};
}

std::uint64_t Locks::fetch(const Word& word, AtomicOp op, std::uint64_t operand) {
  if (word.mapped != nullptr) return rma::apply(op, word.mapped, operand, std::uint64_t{0});
  std::uint64_t previous = 0;
  window_.send_to_control(word.member, word.offset, op, operand, &previous);
  return previous;
}

void Locks::leave(const Word& word, std::uint64_t share) {
  if (word.mapped != nullptr) {
    add_mapped(*word.mapped, -share);
  } else {
    window_.send_to_control(word.member, word.offset, AtomicOp::add, -share, nullptr);
  }
}

bool Locks::try_enter(const Word& word, std::uint64_t share, std::uint64_t conflicts) {
  if ((fetch(word, AtomicOp::add, share) & conflicts) == 0) return true;
  leave(word, share);
  return false;
}

void Locks::lock(int member, Hold hold) {
  const Word word = word_of(member, offsetof(Control, lock));
  const bool is_exclusive = hold == Hold::exclusive;
  const bool counts_in_common = is_exclusive && has_two_levels_;
  const std::uint64_t conflicts = is_exclusive ? any_shared | any_exclusive : any_exclusive;
  for (;;) {
    while (counts_in_common && !try_enter(common_, one_exclusive, any_shared)) {
      await_absence(common_, any_shared);
    }
    if (is_exclusive && word.mapped == nullptr && kept_.try_resume(member)) return;
    if (try_enter(word, share_of(hold), conflicts)) return;
    // A rank that only waits for a lock must not keep `lock_all` out.
    if (counts_in_common) leave(common_, one_exclusive);
    await_absence(word, conflicts);
  }
}

void Locks::unlock(int member, Hold hold) {
  const Word word = word_of(member, offsetof(Control, lock));
  const bool is_exclusive = hold == Hold::exclusive;
  if (!is_exclusive || word.mapped != nullptr || !kept_.try_keep(member)) {
    leave(word, share_of(hold));
  }
  if (!is_exclusive || !has_two_levels_) return;
  // That word is elsewhere, so its message would not follow our operations.
  const int rank = window_.group().rank_of(member);
  if (window_.context().has_outstanding()) {
    window_.context().complete([rank](int other) { return other == rank; });
  }
  leave(common_, one_exclusive);
}

void Locks::lock_all() {
  while (!try_enter(common_, one_shared, any_exclusive)) await_absence(common_, any_exclusive);
}

void Locks::unlock_all() { leave(common_, one_shared); }

void Locks::await_absence(const Word& word, std::uint64_t conflicts) {
  const Word keeper = word_of(word.member, offsetof(Control, keeper));
  const bool may_be_kept = word.offset == offsetof(Control, lock);
  wait_until(
      [&] {
        // Only the one who empties the word recalls, and a rank that keeps a lock anew fills it
        // again.
        if (may_be_kept && (keeper.mapped == nullptr || fetch(keeper, AtomicOp::fetch, 0) != 0)) {
          if (const std::uint64_t name = fetch(keeper, AtomicOp::swap, 0)) kept_.recall_from(name);
        }
        return (fetch(word, AtomicOp::fetch, 0) & conflicts) == 0;
      },
      [&](Awaited& awaited) {
        awaited.what = may_be_kept ? fmt::format("the lock on rank {} of a window", word.member)
                                   : "the locks that others hold on a window";
      });
}

}  // namespace isomer::device
