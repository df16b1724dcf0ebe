// The locks of passive-target epochs; tests/models/window_locks.pml models them.
//
// Each member's lock is a word that counts its holders. A rank adds itself, and backs out if it
// finds a conflict.
//
//     | waived: 1 bit | claims: 21 | exclusive holders: 21 | shared holders: 21 |
//
// With two levels, member 0 has a second such word. There, `lock_all` counts as shared and every
// exclusive lock anywhere as exclusive, and only unlike holders conflict. So `lock_all` takes one
// atomic operation, however many members there are.
//
// That alone would let readers hold a writer off, and a rank on the node beat one beyond it every
// time. So a rank that has waited for a millisecond adds a *claim*, which keeps newcomers out, and
// the eldest claimant goes next. But a holder may be waiting, by a message, for a newcomer who
// could share the lock with it. So an eldest who gets nowhere waives all claims for as long as it
// has upheld them, and then upholds them for twice as long.
#pragma once

#include <chrono>
#include <span>

#include "mpi_device/windows/kept_lock.hpp"
#include "progress/wait.hpp"

namespace isomer::device {

enum class HeldLock : std::uint8_t { shared, exclusive };

class Locks {
 public:
  /// Every member makes the same choice.
  Locks(Window& window, bool has_two_levels) noexcept
      : window_(window),
        common_(word_of(0, offsetof(Control, lock_all))),
        has_two_levels_(has_two_levels),
        kept_(window) {}

  bool has_two_levels() const noexcept { return has_two_levels_; }

  /// `holds_another` says that this rank is in an epoch on another member already.
  void lock(int member, HeldLock hold, bool holds_another);

  /// On another node it follows the operations before it, and is outstanding as they are.
  void unlock(int member, HeldLock hold);

  /// The fast paths, for a member on this node. `try_lock_mapped` makes one attempt, and no call.
  bool has_mapped_words() const noexcept { return !has_two_levels_ || common_.mapped != nullptr; }

  [[gnu::always_inline]] bool try_lock_mapped(Control& control, HeldLock hold) const noexcept {
    if (hold == HeldLock::shared)
      return try_enter_mapped(control.lock.state, one_shared, any_exclusive);
    if (has_two_levels_ && !try_enter_mapped(*common_.mapped, one_exclusive, any_shared)) {
      return false;
    }
    if (try_enter_mapped(control.lock.state, one_exclusive, any_shared | any_exclusive))
      return true;
    if (has_two_levels_) add_mapped(*common_.mapped, -one_exclusive);
    return false;
  }

  [[gnu::always_inline]] void unlock_mapped(Control& control, HeldLock hold) const noexcept {
    add_mapped(control.lock.state, -share_of(hold));
    if (hold == HeldLock::exclusive && has_two_levels_) add_mapped(*common_.mapped, -one_exclusive);
  }

  /// Before the window is closed.
  void give_up_kept_lock() { kept_.give_up(); }

  /// Only with two levels.
  void lock_all();
  void unlock_all();

 private:
  struct Word {
    int member;
    std::size_t offset;     // in its `Control`
    std::uint64_t* mapped;  // null if it is on another node
  };

  using Clock = std::chrono::steady_clock;

  /// A word that a rank wants to enter, and where its claim on that stands.
  struct Entry {
    Word word;
    std::uint64_t share;
    std::uint64_t conflicts;
    bool heeds_claims = true;
    bool has_claim = false;
    bool has_waived = false;
    Clock::duration period{};
    Clock::time_point period_end{};
  };

  static std::uint64_t share_of(HeldLock hold) noexcept {
    return hold == HeldLock::exclusive ? one_exclusive : one_shared;
  }

  static std::uint64_t add_mapped(std::uint64_t& word, std::uint64_t amount) noexcept {
    return rma::apply(rma::AtomicOp::add, &word, amount, std::uint64_t{0});
  }

  static bool try_enter_mapped(std::uint64_t& word, std::uint64_t share,
                               std::uint64_t conflicts) noexcept {
    if ((add_mapped(word, share) & (conflicts | any_claim)) == 0) [[likely]] {
      return true;
    }
    add_mapped(word, -share);
    return false;
  }

  Word word_of(int member, std::size_t offset) const noexcept;
  Word eldest_of(const Word& lock) const noexcept;
  std::uint64_t fetch(const Word& word, rma::AtomicOp op, std::uint64_t operand,
                      std::uint64_t expected = 0);
  void leave(const Word& word, std::uint64_t share);
  bool try_enter(std::span<const Entry> entries, std::uint64_t obstacles);
  void enter(std::span<Entry> entries);
  void recall_if_kept(const Word& word);
  bool is_turn_at(Entry& entry, std::uint64_t seniority);
  void keep_claim(Entry& entry, bool is_eldest);
  void waive(Entry& entry, bool waives);

  Window& window_;
  Word common_;
  bool has_two_levels_;
  KeptLock kept_;
};

}  // namespace isomer::device
