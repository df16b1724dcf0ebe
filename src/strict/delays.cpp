#include "strict/delays.hpp"

#include <algorithm>
#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <utility>

#include "diagnostics/call_site.hpp"
#include "job/job.hpp"
#include "platform/threads.hpp"
#include "progress/engine.hpp"
#include "progress/program_tasks.hpp"
#include "settings/settings.hpp"
#include "strict/lateness.hpp"
#include "strict/release_order.hpp"

namespace isomer::strict {

bool enabled = false;

namespace {

using Clock = std::chrono::steady_clock;
using Selection = std::function<bool(const Delayed&)>;

constexpr std::size_t most_delayed = 4096;  // in a stream

/// A shorter pause would take this long anyway, and is left out.
constexpr auto shortest_pause = std::chrono::microseconds(50);

struct DelayQueue {
  /// Held while operations are carried out, so that no completion overtakes them.
  std::mutex releasing;

  // Guarded by `Delays::mutex`.
  std::vector<Delayed> operations;  // the oldest first
  std::size_t copied = 0;
  std::uint64_t fences = 0;
  std::optional<Clock::time_point> deadline;  // of the oldest that has one
  Lateness::Draw lateness;                    // of that deadline
};

struct Delays {
  std::mutex mutex;                                        // guards the rest
  std::map<Stream, std::shared_ptr<DelayQueue>> queues{};  // only while they have work
  std::set<ProcessId> reached_by_stores{processes::self()};
  Lateness lateness{settings().strict_seed, job::rank()};
  bool is_stopping = false;
  std::condition_variable has_news{};  // for the thread
  std::thread deadline_thread{};
};

Delays* all_delays = nullptr;  // never destroyed by `exit`, during which calls are still made

thread_local bool carries_out = false;

std::shared_ptr<DelayQueue> queue_of(Stream stream) {
  const std::lock_guard guard(all_delays->mutex);
  const auto found = all_delays->queues.find(stream);
  return found != all_delays->queues.end() ? found->second : nullptr;
}

Lateness::Draw lateness_of_this_call() {
  const std::uintptr_t site = current_call().caller;
  const std::lock_guard guard(all_delays->mutex);
  return all_delays->lateness.draw(site);
}

void pause_for(std::chrono::nanoseconds time) {
  if (time < shortest_pause) return;
  send_held_messages();
  std::this_thread::sleep_for(time);
}

/// Under the mutex. A deadline that is set already stays.
void set_deadline(DelayQueue& queue) {
  if (queue.deadline) return;
  queue.lateness = all_delays->lateness.draw(current_call().caller);
  queue.deadline = Clock::now() + shortest_pause + queue.lateness.time;
  all_delays->has_news.notify_one();
}

std::vector<Stream> busy_streams() {
  const std::lock_guard guard(all_delays->mutex);
  std::vector<Stream> streams;
  for (const auto& [stream, queue] : all_delays->queues) streams.push_back(stream);
  return streams;
}

Release take_from(DelayQueue& queue, const Selection& selects) {
  const std::lock_guard guard(all_delays->mutex);
  Release release = take_release(queue.operations, selects);
  for (const Delayed& operation : release.operations) queue.copied -= operation.copied;
  if (std::ranges::none_of(queue.operations, &Delayed::has_deadline)) queue.deadline.reset();
  return release;
}

void carry_out(const Release& release, const Lateness::Draw& lateness) {
  struct CarryingOut {
    CarryingOut() noexcept { carries_out = true; }
    ~CarryingOut() { carries_out = false; }
  } const meanwhile;
  const std::size_t count = release.operations.size();
  for (std::size_t index = 0; index < count; ++index) {
    release.operations[index].carry_out();
    if (index + 1 < count && index == lateness.gap_after(release.newest, count))
      pause_for(lateness.time);
  }
  send_held_messages();
}

/// Unless `lateness` has passed already, it is this call's, and passes first.
void release_from(Stream stream, const Selection& selects,
                  std::optional<Lateness::Draw> lateness = {}) {
  const std::shared_ptr<DelayQueue> queue = queue_of(stream);
  if (!queue) return;
  const std::lock_guard releasing(queue->releasing);
  const Release release = take_from(*queue, selects);
  if (!release.operations.empty()) {
    if (!lateness) pause_for(lateness.emplace(lateness_of_this_call()).time);
    carry_out(release, *lateness);
  }
  const std::lock_guard guard(all_delays->mutex);
  const auto entry = all_delays->queues.find(stream);
  if (queue->operations.empty() && entry != all_delays->queues.end() && entry->second == queue)
    all_delays->queues.erase(entry);
}

void keep_deadlines() {
  forgo_program_tasks();
  std::unique_lock lock(all_delays->mutex);
  while (!all_delays->is_stopping) {
    const auto deadline_of = [](const auto& entry) {
      return entry.second->deadline.value_or(Clock::time_point::max());
    };
    const auto first = std::ranges::min_element(all_delays->queues, {}, deadline_of);
    if (first == all_delays->queues.end() || !first->second->deadline) {
      all_delays->has_news.wait(lock);
    } else if (const Clock::time_point deadline = deadline_of(*first); Clock::now() < deadline) {
      all_delays->has_news.wait_until(lock, deadline);
    } else {
      const Stream stream = first->first;
      const Lateness::Draw lateness = first->second->lateness;
      lock.unlock();
      release_from(stream, &Delayed::has_deadline, lateness);
      lock.lock();
    }
  }
}

}  // namespace

bool is_carrying_out() noexcept { return carries_out; }

void start() {
  enabled = settings().strict;
  if (!enabled) return;
  all_delays = new Delays;
  all_delays->deadline_thread = start_thread("strict", keep_deadlines);
}

void stop() {
  if (!enabled) return;
  {
    const std::lock_guard guard(all_delays->mutex);
    all_delays->is_stopping = true;
  }
  all_delays->has_news.notify_one();
  all_delays->deadline_thread.join();
  delete std::exchange(all_delays, nullptr);
  enabled = false;
}

void make_way(Stream stream, ProcessId target, Order order) {
  const std::shared_ptr<DelayQueue> queue = queue_of(stream);
  if (!queue) return;
  std::unique_lock lock(all_delays->mutex);
  const std::uint64_t fences = queue->fences;
  lock.unlock();
  release_from(stream, [=](const Delayed& older) {
    return older.target == target && must_follow(order, fences, older);
  });
}

bool has_room(Stream stream, ProcessId target, Order order, std::size_t copied) {
  if (copied > most_copied) make_way(stream, target, order);
  return copied <= most_copied;
}

void delay(Stream stream, Delayed operation) {
  std::unique_lock lock(all_delays->mutex);
  std::shared_ptr<DelayQueue>& queue = all_delays->queues[stream];
  if (!queue) queue = std::make_shared<DelayQueue>();
  if (operation.has_deadline) set_deadline(*queue);
  operation.fences = queue->fences;
  queue->copied += operation.copied;
  queue->operations.push_back(std::move(operation));
  const bool is_full = queue->operations.size() >= most_delayed || queue->copied > most_copied;
  lock.unlock();
  if (is_full) release_from(stream, [](const Delayed& /*any*/) { return true; });
}

void fence(Stream stream) {
  const std::shared_ptr<DelayQueue> queue = queue_of(stream);
  if (!queue) return;
  std::unique_lock lock(all_delays->mutex);
  ++queue->fences;
  lock.unlock();
  release_from(stream, [](const Delayed& operation) {
    return operation.order != Order::none &&
           all_delays->reached_by_stores.contains(operation.target);
  });
}

void expect_stores_to(ProcessId process) {
  std::unique_lock lock(all_delays->mutex);
  if (!all_delays->reached_by_stores.insert(process).second) return;
  lock.unlock();
  for (const Stream stream : busy_streams()) make_way(stream, process, Order::by_fences);
}

void meet_deadlines_now() {
  for (const Stream stream : busy_streams()) release_from(stream, &Delayed::has_deadline);
}

void complete(Stream stream, const std::function<bool(ProcessId)>& selects, Completion completion) {
  const std::shared_ptr<DelayQueue> queue = queue_of(stream);
  if (!queue) return;
  {
    const std::lock_guard guard(all_delays->mutex);
    for (Delayed& operation : queue->operations) {
      if (operation.check_source && selects(operation.target))
        std::exchange(operation.check_source, {})();
    }
  }
  release_from(stream, [&](const Delayed& operation) {
    return selects(operation.target) && (completion == Completion::remote || operation.fetches);
  });
  if (completion == Completion::remote) return;

  // MPI promises progress to an operation once a synchronising call has followed it.
  const std::lock_guard guard(all_delays->mutex);
  for (Delayed& operation : queue->operations) {
    if (!selects(operation.target)) continue;
    operation.has_deadline = true;
    set_deadline(*queue);
  }
}

}  // namespace isomer::strict
