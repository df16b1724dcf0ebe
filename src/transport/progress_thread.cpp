#include "transport/progress_thread.hpp"

#include <algorithm>

#include "platform/threads.hpp"
#include "progress/wait.hpp"

namespace isomer::transport {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto shortest_tick = 1ms;

/// Each look at a program that keeps polling costs it two context switches, so they grow rarer.
constexpr auto longest_tick = 8ms;

/// A peer that has been served often asks again at once, and ringing costs it more than this.
constexpr auto patience_after_work = 20us;

/// The program may want the lock.
constexpr auto longest_visit = 200us;

/// Says whether the thread must come back even if nobody rings.
bool serve(ProgressEngine& engine) {
  for (;;) {
    const BiasedLock::TryGuard guard(engine.lock);
    if (!guard) return true;
    if (poll_while_busy(engine)) continue;
    engine.ring_slow_peers();
    return engine.has_backlog();
  }
}

}  // namespace

bool poll_while_busy(ProgressEngine& engine) {
  if (!engine.poll_sources()) return false;
  const auto arrival = Clock::now();
  for (auto now = arrival, last_work = arrival; now - arrival < longest_visit; now = Clock::now()) {
    if (engine.poll_sources()) {
      last_work = Clock::now();
    } else if (is_oversubscribed() || now - last_work > patience_after_work) {
      return false;
    }
  }
  return true;
}

ProgressThread::ProgressThread()
    : thread_(start_thread(
          "progress", [this, wakes = own_doorbell().progress_thread.wakes()] { run(wakes); })) {}

ProgressThread::~ProgressThread() {
  stopping_ = true;
  own_doorbell().progress_thread.wake();
  thread_.join();
}

void ProgressThread::run(std::uint32_t wakes_seen) {
  Futex& futex = own_doorbell().progress_thread;
  Clock::duration tick = shortest_tick;
  for (bool on_duty = false;;) {
    const unsigned polls_before = program_polls();
    on_duty ? futex.sleep(wakes_seen, tick) : futex.sleep(wakes_seen);
    const bool was_woken = futex.wakes() != wakes_seen;
    wakes_seen = futex.wakes();
    if (stopping_) return;

    if (!was_woken && program_polls() != polls_before) {
      tick = std::min<Clock::duration>(2 * tick, longest_tick);
      continue;
    }
    tick = shortest_tick;
    on_duty = was_woken;
    for (ProgressEngine* const engine : engines()) {
      // Only a whole tick without work ends the duty, or a busy program would wake us again and
      // again.
      on_duty |= serve(*engine) || was_woken || !engine->try_to_dismiss_progress_thread();
    }
  }
}

}  // namespace isomer::transport
