// The one way to wait: spin while serving both faces, then yield, then sleep for a bounded time.
#pragma once

#include <chrono>
#include <new>

#include "diagnostics/awaited.hpp"
#include "progress/engine.hpp"

namespace isomer {

/// When ranks outnumber cores, spinning only delays the rank that we wait for.
void set_crowded(bool crowded) noexcept;
bool is_crowded() noexcept;

/// 0 on a crowded node, and while waits are timed, which only a `Waiter` does.
extern unsigned looks_before_polling;

class LongWait;

/// The state of one wait. The caller does not hold the progress lock.
class Waiter {
 public:
  Waiter() noexcept;
  ~Waiter() {
    if (needs_ending_) end();
  }
  Waiter(const Waiter&) = delete;
  Waiter& operator=(const Waiter&) = delete;

  /// Makes progress, and gives up the core if there has been none for a while.
  template <class Describe>
  [[gnu::always_inline]] void step(const Describe& describe) {
    if (progress(spins_left_ != 0)) {
      note_progress();
    } else if (spins_left_ != 0) {
      --spins_left_;
    } else {
      rest();
    }
    if (is_asked_) [[unlikely]] {
      answer(describe);
    }
  }

 private:
  using Clock = std::chrono::steady_clock;

  /// A wait never ends for want of a note: what it waits for may be on the caller's stack.
  template <class Describe>
  [[gnu::cold, gnu::noinline]] void answer(Describe describe) try {
    is_asked_ = false;
    Awaited awaited;
    describe(awaited);
    publish(awaited);
  } catch (const std::bad_alloc&) {
  }

  void publish(const Awaited& awaited);
  void keep_note(Clock::time_point now);
  void note_progress();
  void rest();
  void end() noexcept;

  unsigned spins_left_;
  unsigned rests_ = 0;
  unsigned busy_polls_ = 0;
  bool needs_ending_;  // it has rested, or is timed
  bool resting_ = false;
  bool is_asked_ = false;          // what it waits for
  LongWait* long_wait_ = nullptr;  // owned; ended by `end`
  Clock::time_point next_question_{};
  Clock::time_point idle_since_;
  Clock::duration next_ring_{};
};

/// Returns once `done()` is true. `done` makes its own acquiring loads. If that takes long,
/// `describe(Awaited&)` says what it waits for.
template <class Done, class Describe = SayNothing>
[[gnu::always_inline]] inline void wait_until(Done done, Describe describe = {}) {
  send_held_messages();
  if (done()) return;
  Waiter waiter;
  do {
    waiter.step(describe);
  } while (!done());
}

/// `wait_until`, for what a peer brings about by a plain store. Polling is slow beside a cache
/// line's transfer, so it is left out for about as long as a prompt answer takes.
template <class Done, class Describe = SayNothing>
[[gnu::always_inline]] inline void wait_for_store(Done done, Describe describe = {}) {
  send_held_messages();
  if (done()) return;
  for (unsigned looks = looks_before_polling; looks != 0; --looks) {
    if (done()) return;
  }
  wait_until(done, describe);
}

/// What a test or probe does when its answer is "not yet". A program may loop on such calls, so a
/// run of them yields and rings peers as a wait does, but it never sleeps.
void poll_once();

}  // namespace isomer
