#include "progress/engine.hpp"

#include <algorithm>

#include "platform/races_excused.hpp"
#include "progress/neighbours.hpp"
#include "progress/program_tasks.hpp"
#include "util/error.hpp"

namespace isomer {

constinit ProgressEngine main_engine;
alignas(false_sharing_range) std::atomic<int> engines_holding_messages{0};

namespace {

constexpr unsigned polls_for_each_round = 4;

std::array<ProgressEngine*, most_engines> all_engines{&main_engine};
std::atomic<std::size_t> engine_count{1};
std::atomic<int> engines_with_callbacks{0};  // relaxed: as each engine's count

Doorbell private_doorbell;

[[gnu::noinline]] bool poll_further_engines() {
  bool any = false;
  for (ProgressEngine* const engine : engines().subspan(1)) {
    if (engine->has_callbacks()) any |= engine->poll(false);
  }
  return any;
}

}  // namespace

constinit Doorbell* doorbell_in_use = &private_doorbell;

/// Calls `visit` on every source, and says whether it returned true for any.
template <class Visit>
bool ProgressEngine::visit_sources(Visit visit) const {
  bool any = false;
  for (const auto& slot : sources_) {
    // Acquire: the source was built before it was added.
    ProgressSource* const source = slot.load(std::memory_order_acquire);
    if (source == nullptr) break;
    any |= to_completion([&] { return visit(*source); });
  }
  return any;
}

void ProgressEngine::add(ProgressSource& source) {
  const BiasedLock::Guard guard(lock);
  auto* const vacant = std::find(sources_.begin(), sources_.end(), nullptr);
  if (vacant == sources_.end()) fail("more than {} progress sources", sources_.size());
  *vacant = &source;
}

void ProgressEngine::remove(ProgressSource& source) {
  const BiasedLock::Guard guard(lock);
  favourite_ = nullptr;
  has_called_thread_ = false;  // the runtime is stopping, and its next start has a new thread
  for (auto* slot = std::find(sources_.begin(), sources_.end(), &source); slot != sources_.end();
       ++slot) {
    *slot = slot + 1 == sources_.end() ? nullptr : slot[1].load();
  }
}

[[gnu::always_inline]] inline bool ProgressEngine::poll_alone(bool is_spinning) {
  if (!is_spinning || favourite_ == nullptr || ++polls_of_favourite_ % polls_for_each_round == 0) {
    return poll_sources();
  }
  if (!to_completion([this] { return favourite_->poll(); })) return false;
  if (holds_messages()) send_held();
  wake_watchers();
  return true;
}

[[gnu::noinline]] bool ProgressEngine::poll_among_threads(bool is_spinning) {
  if (lock.favours_this_thread()) {
    const BiasedLock::Guard guard(lock);
    const RacesExcused for_all_threads;
    if (this == &main_engine) count_poll();
    return poll_alone(is_spinning);
  }
  if (!visit_sources([](ProgressSource& source) { return source.may_have_work(); })) return false;
  // Waiting threads do not queue up to poll: one does it for all, and each comes again.
  const BiasedLock::TryGuard unless_in_use(lock);
  if (!unless_in_use) return false;
  const RacesExcused for_all_threads;
  if (this == &main_engine) count_poll();
  return poll_sources();
}

bool ProgressEngine::poll(bool is_spinning) {
  if (lock.is_shared()) return poll_among_threads(is_spinning);
  const BiasedLock::Guard guard(lock);
  count_poll();
  return poll_alone(is_spinning);
}

bool ProgressEngine::poll_sources() {
  const bool any = visit_sources([this](ProgressSource& source) {
    if (!source.poll()) return false;
    favourite_ = source.polls_quickly() ? &source : nullptr;
    return true;
  });
  if (holds_messages()) send_held();
  if (any) wake_watchers();  // we may have made room, or handled what a neighbour waits for
  return any;
}

void ProgressEngine::ring_slow_peers() {
  visit_sources([](ProgressSource& source) {
    source.ring_slow_peers();
    return false;
  });
}

void ProgressEngine::send_held() {
  visit_sources([](ProgressSource& source) {
    source.send_held();
    return false;
  });
}

bool ProgressEngine::has_backlog() const noexcept {
  return visit_sources([](ProgressSource& source) { return source.has_backlog(); });
}

void ProgressEngine::wake_progress_thread() noexcept {
  has_called_thread_ = true;
  doorbell_in_use->progress_thread.wake();
}

bool ProgressEngine::try_to_dismiss_progress_thread() noexcept {
  const BiasedLock::TryGuard guard(lock);
  if (!guard || has_backlog()) return false;
  has_called_thread_ = false;
  return true;
}

void ProgressEngine::note_holding(bool holds) noexcept {
  if (holds == holds_messages()) return;
  holds_messages_.store(holds, std::memory_order_relaxed);
  engines_holding_messages.fetch_add(holds ? 1 : -1, std::memory_order_relaxed);
}

void ProgressEngine::count_callbacks(int change) noexcept {
  if (this == &main_engine) return;  // every wait polls that
  const int before = callbacks_.fetch_add(change, std::memory_order_relaxed);
  if (before == 0 || before + change == 0) {
    engines_with_callbacks.fetch_add(before == 0 ? 1 : -1, std::memory_order_relaxed);
  }
}

std::span<ProgressEngine* const> engines() noexcept {
  // Acquire: an engine is entered before it is counted.
  return {all_engines.data(), engine_count.load(std::memory_order_acquire)};
}

void add_engine(ProgressEngine& engine) noexcept {
  const std::size_t count = engines().size();
  all_engines[count] = &engine;
  engine_count.store(count + 1, std::memory_order_release);  // pairs with `engines`
}

void forget_further_engines() noexcept {
  engine_count = 1;
  engines_with_callbacks = 0;
}

// Flat, since a poll of TCP makes a system call, after which every return is mispredicted.
[[gnu::flatten]] bool progress(bool is_spinning) {
  bool any = main_engine.poll(is_spinning);
  if (engines_with_callbacks.load(std::memory_order_relaxed) != 0) [[unlikely]] {
    any |= poll_further_engines();
  }
  return (has_program_tasks.load(std::memory_order_relaxed) && run_program_tasks()) || any;
}

void send_held_messages_now() {
  for (ProgressEngine* const engine : engines()) {
    if (!engine->holds_messages()) continue;
    const BiasedLock::Guard guard(engine->lock);
    engine->send_held();
  }
}

void set_own_doorbell(Doorbell* doorbell) noexcept {
  doorbell_in_use = doorbell != nullptr ? doorbell : &private_doorbell;
}

}  // namespace isomer
