#include "progress/engine.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "platform/races_excused.hpp"
#include "progress/program_work.hpp"
#include "util/error.hpp"

namespace isomer {

BiasedLock progress_lock;
alignas(false_sharing_range) std::atomic<int> sources_holding_messages{0};
std::atomic<bool (*)()> program_work{nullptr};

namespace {

// Written under the progress lock; atomic for the threads that only ask `may_have_work`.
std::array<std::atomic<ProgressSource*>, 8> slots;

Doorbell private_doorbell;
Doorbell* doorbell_in_use = &private_doorbell;

bool helper_on_duty = false;

/// The source that last had work is the likeliest to have the next. Guarded by the progress lock.
ProgressSource* favourite = nullptr;
unsigned polls_of_favourite = 0;
constexpr unsigned polls_for_each_round = 4;

/// Calls `visit` on every source, and says whether it returned true for any.
template <class Visit>
bool visit_sources(Visit visit) {
  bool any = false;
  for (const auto& slot : slots) {
    // Acquire: the source was built before it was added.
    ProgressSource* const source = slot.load(std::memory_order_acquire);
    if (source == nullptr) break;
    any |= to_completion([&] { return visit(*source); });
  }
  return any;
}

void have_sources_send_held(Leeway leeway) {
  visit_sources([leeway](ProgressSource& source) {
    source.send_held(leeway);
    return false;
  });
}

void count_poll() noexcept {
  doorbell_in_use->polls.store(program_polls() + 1, std::memory_order_relaxed);
}

bool after_polling(bool found_work) {
  if (sources_holding_messages.load(std::memory_order_relaxed) != 0) {
    have_sources_send_held(Leeway::if_proven);
  }
  return found_work;
}

[[gnu::noinline]] bool poll_among_threads() {
  if (!visit_sources([](ProgressSource& source) { return source.may_have_work(); })) return false;
  // Waiting threads do not queue up to poll: one does it for all, and each comes again.
  const BiasedLock::HelperGuard unless_in_use(progress_lock);
  if (!unless_in_use) return false;
  const RacesExcused for_all_threads;
  count_poll();
  return poll_sources();
}

[[gnu::always_inline]] inline bool poll_for_program(bool is_spinning) {
  if (progress_lock.is_shared()) return poll_among_threads();
  const ProgressGuard guard;
  count_poll();
  if (is_spinning && favourite != nullptr && ++polls_of_favourite % polls_for_each_round != 0) {
    return to_completion([] { return favourite->poll(); }) && after_polling(true);
  }
  return poll_sources();
}

}  // namespace

void add_progress_source(ProgressSource& source) {
  const ProgressGuard guard;
  auto* const vacant = std::find(slots.begin(), slots.end(), nullptr);
  if (vacant == slots.end()) fail("more than {} progress sources", slots.size());
  *vacant = &source;
}

void remove_progress_source(ProgressSource& source) {
  const ProgressGuard guard;
  favourite = nullptr;
  for (auto* slot = std::find(slots.begin(), slots.end(), &source); slot != slots.end(); ++slot) {
    *slot = slot + 1 == slots.end() ? nullptr : slot[1].load();
  }
}

bool poll_sources() {
  return after_polling(visit_sources([](ProgressSource& source) {
    if (!source.poll()) return false;
    favourite = source.polls_quickly() ? &source : nullptr;
    return true;
  }));
}

void send_held_messages_now(Leeway leeway) {
  const ProgressGuard guard;
  have_sources_send_held(leeway);
}

bool progress(bool is_spinning) {
  const bool polled = poll_for_program(is_spinning);
  // Relaxed: the work takes the progress lock before it looks at anything.
  const auto work = program_work.load(std::memory_order_relaxed);
  return (work != nullptr && work()) || polled;
}

void ring_slow_peers() {
  visit_sources([](ProgressSource& source) {
    source.ring_slow_peers();
    return false;
  });
}

bool any_backlog() noexcept {
  return visit_sources([](ProgressSource& source) { return source.has_backlog(); });
}

// Relaxed: a stale count only makes the helper look once too often.
unsigned program_polls() noexcept { return doorbell_in_use->polls.load(std::memory_order_relaxed); }

void call_helper() noexcept {
  if (helper_on_duty) return;
  helper_on_duty = true;
  doorbell_in_use->helper.ring();
}

bool try_to_dismiss_helper() noexcept {
  const BiasedLock::HelperGuard guard(progress_lock);
  if (!guard || any_backlog()) return false;
  helper_on_duty = false;
  return true;
}

Doorbell& own_doorbell() noexcept { return *doorbell_in_use; }

void set_own_doorbell(Doorbell* shared) noexcept {
  doorbell_in_use = shared != nullptr ? shared : &private_doorbell;
  helper_on_duty = false;
}

}  // namespace isomer
