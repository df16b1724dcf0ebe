#include "rma/helper.hpp"

#include <pthread.h>

#include <algorithm>
#include <system_error>

#include "platform/races_excused.hpp"
#include "platform/signals.hpp"
#include "progress/wait.hpp"
#include "util/error.hpp"

namespace isomer::rma {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto shortest_tick = 1ms;

/// Each look at a program that keeps polling costs it two context switches, so they grow rarer.
constexpr auto longest_tick = 8ms;

/// A peer that has been served often asks again at once, and ringing costs it more than this.
constexpr auto linger = 20us;

/// The program may want the lock.
constexpr auto longest_visit = 200us;

/// Says whether the helper must come back even if nobody rings.
bool serve_as_helper() {
  for (;;) {
    const BiasedLock::HelperGuard guard(progress_lock);
    if (!guard) return true;
    if (poll_as_helper()) continue;
    ring_slow_peers();
    return any_backlog();
  }
}

}  // namespace

bool poll_as_helper() {
  if (!poll_sources()) return false;
  const auto arrival = Clock::now();
  for (auto now = arrival, last_work = arrival; now - arrival < longest_visit; now = Clock::now()) {
    if (poll_sources()) {
      last_work = Clock::now();
    } else if (is_crowded() || now - last_work > linger) {
      return false;
    }
  }
  return true;
}

std::thread start_thread(const char* name, std::function<void()> body) try {
  const SignalsBlocked left_to_the_program;
  return std::thread([name, body = std::move(body)] {
    pthread_setname_np(pthread_self(), fmt::format("isomer-{}", name).c_str());
    const RacesExcused for_the_program;
    or_die(name, body);
  });
} catch (const std::system_error& error) {
  fail("cannot start the {} thread: {}{}", name, error.what(), limit_remarks::threads);
}

Helper::Helper()
    : thread_(
          start_thread("helper", [this, rings = own_doorbell().helper.rings()] { run(rings); })) {}

Helper::~Helper() {
  stopping_ = true;
  own_doorbell().helper.ring();
  thread_.join();
}

void Helper::run(std::uint32_t rings_seen) {
  Bell& bell = own_doorbell().helper;
  Clock::duration tick = shortest_tick;
  for (bool on_duty = false;;) {
    const unsigned polls_before = program_polls();
    if (on_duty) {
      bell.sleep(rings_seen, tick);
    } else {
      bell.sleep(rings_seen);
    }
    const bool was_rung = bell.rings() != rings_seen;
    rings_seen = bell.rings();
    if (stopping_) return;

    if (!was_rung && program_polls() != polls_before) {
      tick = std::min<Clock::duration>(2 * tick, longest_tick);
      continue;
    }
    tick = shortest_tick;
    // Only a whole tick without work ends the duty, or a busy program would wake us again and
    // again.
    on_duty = serve_as_helper() || was_rung || !try_to_dismiss_helper();
  }
}

}  // namespace isomer::rma
