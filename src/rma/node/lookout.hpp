// How long, and how hard, a waiter looks at its inbox before it polls everything.
#pragma once

#include <cstdint>

#include "platform/cpu.hpp"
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

  [[gnu::always_inline]] bool fills_soon(const Inbox::Slot& slot, std::uint32_t number,
                                         bool pauses) const noexcept {
    for (unsigned left = pauses ? looks_ / looks_for_a_message : 0; left != 0; --left) {
      relax_cpu();
      if (slot.holds(number)) return true;
    }
    // These follow the pauses too, which on some processors take no time.
    for (unsigned left = looks_; left != 0; --left) {
      if (slot.holds(number)) return true;
    }
    return false;
  }

 private:
  static constexpr unsigned looks_for_a_near_answer = 600;

  unsigned looks_;
};

}  // namespace isomer::rma
