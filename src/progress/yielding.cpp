#include "progress/yielding.hpp"

#include <sched.h>

#include <algorithm>

#include "progress/neighbours.hpp"
#include "progress/per_thread.hpp"

namespace isomer {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// Longer than an interrupt or a progress thread's visit, and shorter than a time slice.
constexpr auto longest_harmless_absence = 500us;

/// To learn whether a stranger is still there costs a slice, so each time that it is, we wait
/// longer before we try again. One that passes by costs little.
constexpr auto shortest_wariness = 4ms;
constexpr auto longest_wariness = 1s;
constexpr int growth_of_wariness = 2;

struct Wariness {
  Clock::time_point until;
  Clock::duration length;
};

/// Whether the job's other ranks account for our absence. Relaxed: a wrong answer only costs time.
[[gnu::cold]] bool was_with_a_neighbour(int processor, Clock::time_point now) noexcept {
  return std::ranges::any_of(neighbours.all, [&](int process) {
    const Doorbell* const theirs = neighbours.doorbell_of(process);
    if (theirs == nullptr || process == neighbours.self ||
        theirs->processor.load(std::memory_order_relaxed) != processor) {
      return false;
    }
    const bool computes = theirs->threads_waiting.load(std::memory_order_relaxed) == 0;
    return computes ||
           now - theirs->last_yield.load(std::memory_order_relaxed) < longest_harmless_absence;
  });
}

}  // namespace

bool shares_core_with_a_stranger(Clock::time_point now) noexcept {
  return now < per_thread<Wariness>().until;
}

void yield_core(Clock::time_point now) noexcept {
  Doorbell& own = own_doorbell();
  const int processor = sched_getcpu() + 1;  // 0 is for a rank that has never yielded
  own.processor.store(processor, std::memory_order_relaxed);
  own.last_yield.store(now, std::memory_order_relaxed);
  sched_yield();
  const Clock::time_point back = Clock::now();
  if (back - now < longest_harmless_absence || was_with_a_neighbour(processor, back)) return;

  Wariness& wariness = per_thread<Wariness>();
  const bool is_still_there =
      now - wariness.until < std::max<Clock::duration>(wariness.length, 20ms);
  wariness.length =
      std::clamp<Clock::duration>(is_still_there ? growth_of_wariness * wariness.length : 0ms,
                                  shortest_wariness, longest_wariness);
  wariness.until = back + wariness.length;
}

}  // namespace isomer
