// The locks of passive-target epochs; tests/models/window_locks.pml models them.
//
// Each member has a word that counts the holders of its lock: shared ones in the lower half, and
// exclusive ones in the upper. A rank adds itself, and backs out if it finds a conflict.
//
// With two levels, member 0 has a second such word. There, `lock_all` counts as shared and every
// exclusive lock anywhere as exclusive, and only unlike holders conflict. So `lock_all` takes one
// atomic operation, however many members there are.
#pragma once

#include "mpi_device/windows/kept_lock.hpp"

namespace isomer::device {

enum class Hold : std::uint8_t { shared, exclusive };

class Locks {
 public:
  /// Every member makes the same choice.
  Locks(Window& window, bool has_two_levels) noexcept
      : window_(window),
        common_(word_of(0, offsetof(Control, lock_all))),
        has_two_levels_(has_two_levels),
        kept_(window) {}

  bool has_two_levels() const noexcept { return has_two_levels_; }

  void lock(int member, Hold hold);

  /// On another node it follows the operations before it, and is outstanding as they are.
  void unlock(int member, Hold hold);

  /// The fast paths, for a member on this node. `try_lock` makes one attempt, and no call.
  bool has_mapped_words() const noexcept { return !has_two_levels_ || common_.mapped != nullptr; }

  [[gnu::always_inline]] bool try_lock_mapped(Control& control, Hold hold) const noexcept {
    if (hold == Hold::shared) return try_enter_mapped(control.lock, one_shared, any_exclusive);
    if (has_two_levels_ && !try_enter_mapped(*common_.mapped, one_exclusive, any_shared)) {
      return false;
    }
    if (try_enter_mapped(control.lock, one_exclusive, any_shared | any_exclusive)) return true;
    if (has_two_levels_) add_mapped(*common_.mapped, -one_exclusive);
    return false;
  }

  [[gnu::always_inline]] void unlock_mapped(Control& control, Hold hold) const noexcept {
    add_mapped(control.lock, -share_of(hold));
    if (hold == Hold::exclusive && has_two_levels_) add_mapped(*common_.mapped, -one_exclusive);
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

  static std::uint64_t share_of(Hold hold) noexcept {
    return hold == Hold::exclusive ? one_exclusive : one_shared;
  }

  static std::uint64_t add_mapped(std::uint64_t& word, std::uint64_t amount) noexcept {
    return rma::apply(rma::AtomicOp::add, &word, amount, std::uint64_t{0});
  }

  static bool try_enter_mapped(std::uint64_t& word, std::uint64_t share,
                               std::uint64_t conflicts) noexcept {
    if ((add_mapped(word, share) & conflicts) == 0) [[likely]] {
      return true;
    }
    add_mapped(word, -share);
    return false;
  }

  Word word_of(int member, std::size_t offset) const noexcept;
  std::uint64_t fetch(const Word& word, rma::AtomicOp op, std::uint64_t operand);
  bool try_enter(const Word& word, std::uint64_t share, std::uint64_t conflicts);
  void leave(const Word& word, std::uint64_t share);
  void await_absence(const Word& word, std::uint64_t conflicts);

  Window& window_;
  Word common_;
  bool has_two_levels_;
  KeptLock kept_;
};

}  // namespace isomer::device
