#include "progress/wait.hpp"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <new>
#include <utility>

#include "diagnostics/long_wait.hpp"
#include "diagnostics/statistics.hpp"
#include "platform/races_excused.hpp"
#include "progress/neighbours.hpp"
#include "progress/per_thread.hpp"
#include "progress/yielding.hpp"

namespace isomer {
namespace {

using namespace std::chrono_literals;

constexpr unsigned spins_with_own_core = 1000;

/// A peer that is inside the library answers much sooner than this.
constexpr auto first_ring_after = 20us;
constexpr auto first_sleep_after = 2ms;

/// Beside a stranger, a rank with a core of its own spins this long before it sleeps.
constexpr auto patience_beside_a_stranger = 50us;

/// A put wakes nobody, so a sleep lasts this share of the time already waited, within bounds.
constexpr int sleep_divisor = 16;
constexpr auto shortest_sleep = 100us;
constexpr auto longest_sleep = 1ms;

/// A wait that has lasted this long is noted for the launcher, and brought up to date as often.
constexpr auto between_questions = 20ms;

/// A parent in a tree wakes its children on its way up, and so before it has anything for them.
constexpr std::uint8_t most_vain_wakes = 4;

constexpr unsigned idle_polls_between_rings = 256;

/// Other ranks' traffic may keep a waiter from ever resting, while the one it waits for computes.
constexpr unsigned busy_polls_between_rings = 1024;

/// Peers' requests come to the main engine, so a thread that spins on another serves that too.
constexpr unsigned further_polls_for_each_main = 4;

unsigned spins_before_rest = spins_with_own_core;

void ring_peers() {
  if (!calls_are_concurrent()) {
    const ProgressGuard guard;
    main_engine.ring_slow_peers();
  } else if (const BiasedLock::TryGuard unless_in_use(main_engine.lock); unless_in_use) {
    main_engine.ring_slow_peers();  // or at our next ring
  }
  // While a thread waits, peers' rings do not wake the progress thread. So we look in its place.
  for (ProgressEngine* const engine : engines().subspan(1)) {
    const BiasedLock::TryGuard unless_in_use(engine->lock);
    if (!unless_in_use) continue;
    const RacesExcused for_all_threads;
    engine->poll_sources();
    engine->ring_slow_peers();
  }
}

/// A loop of tests has no end that the library sees, so its note is left to go stale, and ends with
/// its thread. `exit` would destroy a `thread_local` owner before the exit handlers have run.
[[gnu::cold]] void note_polling(bool has_just_begun) try {
  static const pthread_key_t note = [] {
    pthread_key_t key{};
    const int error =
        pthread_key_create(&key, [](void* kept) { delete static_cast<LongWait*>(kept); });
    if (error != 0) throw std::bad_alloc();
    return key;
  }();
  static thread_local std::chrono::steady_clock::time_point next_note;
  const auto now = std::chrono::steady_clock::now();
  if (!has_just_begun && now < next_note) return;
  next_note = now + between_questions;
  auto* const kept = static_cast<LongWait*>(pthread_getspecific(note));
  if (!has_just_begun && kept != nullptr && kept->is_of_current_call())
    return kept->note_poll(now, now);
  delete kept;
  pthread_setspecific(note, nullptr);
  if (!has_just_begun) pthread_setspecific(note, new LongWait(Awaited{}, LongWait::Kind::polling));
} catch (const std::bad_alloc&) {  // the loop goes on without a note
}

/// Says whether anything happened.
bool poll_or_yield() {
  struct IdlePolls {
    unsigned count;
  };
  unsigned& idle_polls = per_thread<IdlePolls>().count;
  if (progress()) {
    idle_polls = 0;
    return true;
  }
  const bool long_run = ++idle_polls % idle_polls_between_rings == 0;
  if (long_run) {
    ring_peers();
    note_polling(idle_polls == idle_polls_between_rings);
  }
  if (long_run || is_oversubscribed()) {
    const auto now = std::chrono::steady_clock::now();
    if (is_oversubscribed() || !shares_core_with_a_stranger(now)) yield_core(now);
  }
  return false;
}

}  // namespace

unsigned looks_before_polling = looks_for_an_answer;

void set_oversubscribed(bool oversubscribed) noexcept {
  spins_before_rest = oversubscribed ? 0 : spins_with_own_core;
  looks_before_polling = oversubscribed || statistics::is_on() ? 0 : looks_for_an_answer;
}

bool is_oversubscribed() noexcept { return spins_before_rest == 0; }

bool Waiter::poll_further_engine() {
  if (further_->poll(false)) return true;
  return (spins_left_ == 0 || ++further_polls_ % further_polls_for_each_main == 0) && progress();
}

Waiter::Waiter(ProgressEngine& engine) noexcept
    : further_(&engine != &main_engine ? &engine : nullptr),
      spins_left_(spins_before_rest),
      needs_ending_(statistics::is_on()) {
  if (needs_ending_) statistics::begin_wait();
  wake_watchers();  // those that we are about to wait for may be waiting for us
}

void Waiter::note_progress() {
  if (++busy_polls_ % busy_polls_between_rings == 0) {
    ring_peers();
    idle_since_ = Clock::now();
    keep_note(idle_since_);
  }
  spins_left_ = spins_before_rest;
  is_idle_ = is_drowsy_ = false;
  vain_wakes_ = 0;
}

void Waiter::rest() {
  if (!resting_) {
    resting_ = needs_ending_ = true;
    if (statistics::is_on()) statistics::name_wait();
    own_doorbell().threads_waiting.fetch_add(1, std::memory_order_relaxed);
  }
  const Clock::time_point now = Clock::now();
  if (!std::exchange(is_idle_, true)) {
    idle_since_ = now;
    next_ring_ = first_ring_after;
  }
  const Clock::duration idle = now - idle_since_;
  if (is_drowsy_) return sleep(idle);
  keep_note(now);
  if (idle >= next_ring_) {
    ring_peers();
    next_ring_ = idle + std::min<Clock::duration>(idle, longest_sleep);
  }
  if (!shares_core_with_a_stranger(now)) {
    idle < first_sleep_after ? yield_core(now) : ask_to_be_woken();
  } else if (is_oversubscribed() || idle >= patience_beside_a_stranger) {
    ask_to_be_woken();
  }
}

/// A neighbour that is busy with others would wake us again and again, and so would the messages of
/// other threads. So after several wakes that brought nothing, one sleep goes without them.
void Waiter::ask_to_be_woken() {
  Doorbell& doorbell = own_doorbell();
  wakes_seen_ = doorbell.program.wakes();
  is_drowsy_ = true;
  const bool is_pestered = vain_wakes_ >= most_vain_wakes;
  if (is_pestered && calls_are_concurrent()) return;
  doorbell.wants_waking = true;  // sequentially consistent: before our last look
  is_asked_ |= !is_pestered;
}

void Waiter::sleep(Clock::duration idle) {
  Doorbell& doorbell = own_doorbell();
  doorbell.threads_asleep.fetch_add(1, std::memory_order_relaxed);
  doorbell.program.sleep(wakes_seen_, std::clamp<Clock::duration>(idle / sleep_divisor,
                                                                  shortest_sleep, longest_sleep));
  doorbell.threads_asleep.fetch_sub(1, std::memory_order_relaxed);
  is_drowsy_ = false;
  // A wake counts as vain until a poll finds something.
  vain_wakes_ = doorbell.program.wakes() == wakes_seen_
                    ? 0
                    : std::min<std::uint8_t>(vain_wakes_ + 1, most_vain_wakes);
}

void Waiter::keep_note(Clock::time_point now) {
  if (next_question_ == Clock::time_point{}) next_question_ = now + between_questions;
  is_asked_ = is_to_note_ = now >= next_question_;
  if (is_to_note_) next_question_ = now + between_questions;
  if (long_wait_ != nullptr) long_wait_->note_poll(idle_since_, now);
}

void Waiter::publish(const Awaited& awaited) {
  if (is_drowsy_) watch_neighbours(awaited.ranks);
  if (!std::exchange(is_to_note_, false)) return;
  needs_ending_ = true;
  ++notes_;
  if (long_wait_ != nullptr) return long_wait_->update(awaited);
  long_wait_ = new LongWait(awaited, LongWait::Kind::blocked);
}

void Waiter::end() noexcept {
  if (statistics::is_on()) statistics::end_wait();
  delete long_wait_;
  if (!resting_) return;
  Doorbell& doorbell = own_doorbell();
  // Relaxed: a request that is left standing costs a sender one system call.
  if (doorbell.threads_waiting.fetch_sub(1, std::memory_order_relaxed) == 1 &&
      doorbell.wants_waking.load(std::memory_order_relaxed)) {
    doorbell.wants_waking.store(false, std::memory_order_relaxed);
  }
}

void poll_once() {
  if (statistics::is_on()) return statistics::time_poll(poll_or_yield);
  poll_or_yield();
}

}  // namespace isomer
