// How long, and how hard, a waiter looks at its inbox before it polls everything.
#pragma once

#include <cstdint>

#include "base/cpu.hpp"
#include "rma/node/inbox.hpp"

namespace isomer::rma {

class Lookout {
 public:
  /// Handling a message takes about as long, and so does a pause of the core.
  static constexpr unsigned looks_for_a_message = 64;

  explicit Lookout(unsigned looks) noexcept : looks_(looks) {}

  /// For one wait. With none, every wait polls at once.
  unsigned looks() const noexcept { return looks_; }

  /// Whether an answer took too long to have come from a core that shares our cache.
  bool seems_far(unsigned looks_left) const noexcept {
    return looks_ - looks_left > looks_for_a_near_answer;
  }

  /// Between near cores any pause costs time. Between far ones, a reader that looks less often gets
  /// its answer sooner. The last wait tells which these seem to be.
  [[gnu::always_inline]] bool fills_soon(const Inbox::Slot& slot, std::uint32_t number) noexcept {
    if (!pauses_between_looks_) {
      unsigned left = looks_;
      while (left != 0 && !slot.holds(number)) --left;
      pauses_between_looks_ = seems_far(left);
      return left != 0;
    }
    const unsigned most_pauses = looks_ / looks_for_a_message;
    unsigned pauses = 0;
    for (; pauses != most_pauses && !slot.holds(number); ++pauses) relax_cpu();
    // Where a pause is very short, they run out before any answer could come.
    pauses_between_looks_ = pauses > pauses_for_a_near_answer && pauses != most_pauses;
    return pauses != most_pauses;
  }

 private:
  static constexpr unsigned looks_for_a_near_answer = 600;
  static constexpr unsigned pauses_for_a_near_answer = 7;

  unsigned looks_;
  bool pauses_between_looks_ = false;
};

}  // namespace isomer::rma
