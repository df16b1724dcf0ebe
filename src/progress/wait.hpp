// The one way to wait: perhaps watch a word, then spin while polling, then yield, then sleep until
// a neighbour wakes us, or for a bounded time. Beside a stranger it does not yield.
#pragma once

#include <sched.h>

#include <chrono>
#include <new>

#include "diagnostics/awaited.hpp"
#include "progress/engine.hpp"

namespace isomer {

/// When ranks outnumber cores, spinning only delays the rank that we wait for.
void set_oversubscribed(bool oversubscribed) noexcept;
bool is_oversubscribed() noexcept;

/// About as long as a prompt answer from another core takes.
constexpr unsigned looks_for_an_answer = 1000;

/// The same, or 0 on an oversubscribed node, and while waits are timed, which only a `Waiter` does.
extern unsigned looks_before_polling;

/// Looks at most so often whether `done()`, and does nothing else: polling is slow beside the
/// transfer of a cache line. The caller may hold a lock.
template <class Done>
[[gnu::always_inline]] inline bool watch(Done done, unsigned looks = looks_before_polling) {
  for (; looks != 0; --looks) {
    if (done()) return true;
  }
  return false;
}

class LongWait;

/// The state of one wait. The caller holds no lock.
class Waiter {
 public:
  explicit Waiter(ProgressEngine& engine) noexcept;
  ~Waiter() {
    if (needs_ending_) end();
  }
  Waiter(const Waiter&) = delete;
  Waiter& operator=(const Waiter&) = delete;

  /// Makes progress, and gives up the core if there has been none for a while.
  template <class Describe>
  [[gnu::always_inline]] void step(const Describe& describe) {
    if (further_ == nullptr ? progress(spins_left_ != 0) : poll_further_engine()) {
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

  static constexpr unsigned notes_of_a_lasting_wait = 10;

  /// A wait never ends for want of a note: what it waits for may be on the caller's stack.
  template <class Describe>
  [[gnu::cold, gnu::noinline]] void answer(Describe describe) try {
    is_asked_ = false;
    Awaited awaited;
    awaited.has_lasted = notes_ >= notes_of_a_lasting_wait;
    describe(awaited);
    publish(awaited);
  } catch (const std::bad_alloc&) {
  }

  bool poll_further_engine();
  void publish(const Awaited& awaited);
  void keep_note(Clock::time_point now);
  void note_progress();
  void rest();
  void ask_to_be_woken();
  void sleep(Clock::duration idle);
  void end() noexcept;

  ProgressEngine* further_;  // null if it waits on the main engine
  unsigned spins_left_;
  unsigned further_polls_ = 0;
  unsigned busy_polls_ = 0;
  unsigned notes_ = 0;  // that it has made for the launcher
  bool needs_ending_;   // it has rested, or is timed
  bool resting_ = false;
  bool is_idle_ = false;         // it has rested since anything last happened
  bool is_asked_ = false;        // for what it waits: to watch those ranks, or for a note
  bool is_to_note_ = false;      // the answer, for the launcher
  bool is_drowsy_ = false;       // it has asked to be woken, and will sleep after one more look
  std::uint8_t vain_wakes_ = 0;  // in a row
  std::uint32_t wakes_seen_ = 0;
  LongWait* long_wait_ = nullptr;  // owned; ended by `end`
  Clock::time_point next_question_{};
  Clock::time_point idle_since_;
  Clock::duration next_ring_{};
};

/// `first` suits what a peer brings about by a plain store, which takes no polling to see.
enum class Watch { no, first };

/// Returns once `done()` is true. `done` makes its own acquiring loads. If that takes long,
/// `describe(Awaited&)` says what it waits for. `engine` is the one that brings it about.
template <Watch Watches = Watch::no, class Done, class Describe = SayNothing>
[[gnu::always_inline]] inline void wait_until(Done done, Describe describe = {},
                                              ProgressEngine& engine = main_engine) {
  if (&engine == &main_engine) send_held_messages();  // polling another sends what that holds
  if (done() || (Watches == Watch::first && watch(done))) return;
  Waiter waiter(engine);
  do {
    waiter.step(describe);
  } while (!done());
}

/// For a handler, which must not poll. Whoever it waits for needs nothing from this rank but,
/// perhaps, its core.
template <class Done>
void wait_without_polling(Done done) {
  while (!watch(done, looks_for_an_answer)) sched_yield();
}

/// What a test or probe does when its answer is "not yet". A program may loop on such calls, so a
/// run of them yields and rings peers as a wait does, but it never sleeps.
void poll_once();

}  // namespace isomer
