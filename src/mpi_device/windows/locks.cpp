#include "mpi_device/windows/locks.hpp"

#include <array>
#include <utility>

#include "progress/wait.hpp"
#include "util/error.hpp"

namespace isomer::device {

using rma::AtomicOp;

namespace {

/// Taking turns is slow when waiters sleep or share cores, so it begins only after this long.
constexpr std::chrono::milliseconds wait_before_a_claim{1};

/// Longer than any waiter sleeps.
constexpr std::chrono::milliseconds first_period_of_a_claim{4};

}  // namespace

Locks::Word Locks::word_of(int member, std::size_t offset) const noexcept {
  auto* const words = reinterpret_cast<std::uint64_t*>(window_.control_of(member));
  return {member, offset, words != nullptr ? words + offset / sizeof *words : nullptr};
}

Locks::Word Locks::eldest_of(const Word& lock) const noexcept {
  return word_of(lock.member, lock.offset + offsetof(LockWords, eldest));
}

std::uint64_t Locks::fetch(const Word& word, AtomicOp op, std::uint64_t operand,
                           std::uint64_t expected) {
  if (word.mapped != nullptr) return rma::apply(op, word.mapped, operand, expected);
  std::uint64_t previous = 0;
  window_.send_to_control(word.member, word.offset, op, operand, &previous, expected);
  return previous;
}

void Locks::leave(const Word& word, std::uint64_t share) {
  if (word.mapped != nullptr) {
    add_mapped(*word.mapped, -share);
  } else {
    window_.send_to_control(word.member, word.offset, AtomicOp::add, -share, nullptr);
  }
}

/// All or none: a rank that only waits for a member's lock must not keep `lock_all` out.
bool Locks::try_enter(std::span<const Entry> entries, std::uint64_t obstacles) {
  for (std::size_t entered = 0; entered < entries.size(); ++entered) {
    const Entry& entry = entries[entered];
    const Word& word = entry.word;
    const bool may_be_kept = word.mapped == nullptr && word.offset == offsetof(Control, lock);
    if (entry.share == one_exclusive && may_be_kept && kept_.try_resume(word.member)) continue;
    const std::uint64_t found = fetch(word, AtomicOp::add, entry.share);
    if ((found & (entry.conflicts | (entry.heeds_claims ? obstacles : 0))) == 0) continue;
    for (const Entry& taken : entries.first(entered + 1)) leave(taken.word, taken.share);
    return false;
  }
  return true;
}

void Locks::enter(std::span<Entry> entries) {
  if (try_enter(entries, any_claim)) return;
  const Clock::time_point start = Clock::now();
  std::uint64_t seniority = 0;  // the higher, the longer it has waited
  const Entry* obstacle = nullptr;
  const auto gets_in = [&] {
    if (seniority == 0 && Clock::now() - start > wait_before_a_claim) {
      seniority = ~fetch(word_of(0, offsetof(Control, claims_made)), AtomicOp::add, 1);
    }
    obstacle = nullptr;
    for (Entry& entry : entries) {
      if (!is_turn_at(entry, seniority) && obstacle == nullptr) obstacle = &entry;
    }
    return obstacle == nullptr && try_enter(entries, 0);
  };
  wait_until(gets_in, [&](Awaited& awaited) {
    const Word& word = (obstacle != nullptr ? *obstacle : entries.back()).word;
    awaited.what =
        word.offset == offsetof(Control, lock)
            ? fmt::format("the lock on rank {} of {}", word.member, window_.name_in_waits())
            : "the locks that others hold on " + window_.name_in_waits();
  });
  for (Entry& entry : entries) {
    if (!entry.has_claim) continue;
    waive(entry, false);
    fetch(eldest_of(entry.word), AtomicOp::compare_swap, 0, seniority);
    leave(entry.word, one_claim);
  }
}

/// Only the one who empties the word recalls, and a rank that keeps a lock anew fills it again.
void Locks::recall_if_kept(const Word& word) {
  if (word.offset != offsetof(Control, lock)) return;
  const Word keeper = word_of(word.member, offsetof(Control, keeper));
  if (keeper.mapped != nullptr && fetch(keeper, AtomicOp::fetch, 0) == 0) return;
  if (const std::uint64_t name = fetch(keeper, AtomicOp::swap, 0)) kept_.recall_from(name);
}

/// `seniority` is 0 until this rank may make claims.
bool Locks::is_turn_at(Entry& entry, std::uint64_t seniority) {
  recall_if_kept(entry.word);
  const std::uint64_t state = fetch(entry.word, AtomicOp::fetch, 0);
  const bool is_free = (state & entry.conflicts) == 0;
  const bool is_open_to_all =
      !entry.heeds_claims || (state & any_claim) == 0 || (state & claims_waived) != 0;
  if (!entry.has_claim) {
    if (seniority == 0 || (is_free && is_open_to_all)) return is_free && is_open_to_all;
    fetch(entry.word, AtomicOp::add, one_claim);
    entry.has_claim = true;
    entry.period = first_period_of_a_claim;
    entry.period_end = Clock::now() + entry.period;
  }
  // The eldest empties this word when it has got in, so every claimant keeps offering its own.
  const bool is_eldest = fetch(eldest_of(entry.word), AtomicOp::maximum, seniority) <= seniority;
  keep_claim(entry, is_eldest);
  return is_free && (is_eldest || is_open_to_all);
}

void Locks::keep_claim(Entry& entry, bool is_eldest) {
  const Clock::time_point now = Clock::now();
  if (is_eldest && now < entry.period_end) return;
  if (is_eldest && entry.has_waived) entry.period *= 2;
  waive(entry, is_eldest && !entry.has_waived);
  entry.period_end = now + entry.period;
}

void Locks::waive(Entry& entry, bool waives) {
  if (std::exchange(entry.has_waived, waives) == waives) return;
  waives ? fetch(entry.word, AtomicOp::bit_or, claims_waived)
         : fetch(entry.word, AtomicOp::bit_and, ~claims_waived);
}

void Locks::lock(int member, HeldLock hold, bool holds_another) {
  const bool is_exclusive = hold == HeldLock::exclusive;
  // A claimant of `lock_all` may be waiting for this rank's other lock, so it is not waited for.
  std::array entries{Entry{common_, one_exclusive, any_shared, !holds_another},
                     Entry{word_of(member, offsetof(Control, lock)), share_of(hold),
                           is_exclusive ? any_shared | any_exclusive : any_exclusive}};
  enter(std::span(entries).subspan(is_exclusive && has_two_levels_ ? 0 : 1));
}

void Locks::unlock(int member, HeldLock hold) {
  const Word word = word_of(member, offsetof(Control, lock));
  const bool is_exclusive = hold == HeldLock::exclusive;
  if (!is_exclusive || word.mapped != nullptr || !kept_.try_keep(member)) {
    leave(word, share_of(hold));
  }
  if (!is_exclusive || !has_two_levels_) return;
  // That word is elsewhere, so its message would not follow our operations.
  if (window_.contexts().has_outstanding())
    window_.contexts().complete(rma::only(window_.process_of(member)));
  leave(common_, one_exclusive);
}

void Locks::lock_all() {
  Entry entry{common_, one_shared, any_exclusive};
  enter({&entry, 1});
}

void Locks::unlock_all() { leave(common_, one_shared); }

}  // namespace isomer::device
