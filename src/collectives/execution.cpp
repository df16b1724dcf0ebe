#include "collectives/execution.hpp"

#include <atomic>
#include <utility>

#include "progress/engine.hpp"
#include "util/immortal.hpp"

namespace isomer::collectives {

/// The executions that can take their next step. It is guarded by the progress lock.
class Execution::Queue final : public ProgressSource {
 public:
  static Queue& only() noexcept {
    static Immortal<Queue> queue;
    return *queue;
  }

  /// Without the lock. A program that starts none is spared the poll.
  void open() {
    if (!is_open_.load(std::memory_order_relaxed) && !is_open_.exchange(true))
      main_engine.add(*this);
  }
  void close() {
    if (is_open_.exchange(false)) main_engine.remove(*this);
    first_ = nullptr;
    under_way = 0;
  }

  void push(Execution& ready) noexcept {
    ready.next_ready_ = nullptr;
    if (first() == nullptr) {
      first_.store(&ready, std::memory_order_relaxed);
    } else {
      last_->next_ready_ = &ready;
    }
    last_ = &ready;
  }

  /// A send may poll in its turn. That poll leaves the queue to this one.
  bool poll() override {
    if (first() == nullptr || is_polling_) return false;
    is_polling_ = true;
    while (Execution* const ready = first()) {
      first_.store(ready->next_ready_, std::memory_order_relaxed);
      ready->advance();
    }
    is_polling_ = false;
    return true;
  }

  bool may_have_work() const noexcept override { return first() != nullptr; }
  bool has_backlog() const noexcept override { return under_way != 0; }

  std::size_t under_way = 0;

 private:
  /// Relaxed: without the lock it is only a hint.
  Execution* first() const noexcept { return first_.load(std::memory_order_relaxed); }

  std::atomic<Execution*> first_{nullptr};
  Execution* last_ = nullptr;
  std::atomic<bool> is_open_{false};
  bool is_polling_ = false;
};

const device::Operation& Execution::start() {
  count_collective(transfers_.envelope(), schedule_.contribution);
  Queue& queue = Queue::only();
  queue.open();
  const device::Operation& done = done_.emplace();
  next_step_ = 0;
  failure_ = nullptr;
  transfers_.forget_misfit();
  {
    const ProgressGuard guard;
    ++queue.under_way;
    to_completion([this] { advance(); });
    if (!done.is_complete()) main_engine.call_progress_thread();
  }
  send_held_messages();
  return done;
}

void Execution::raise_failure() const {
  if (failure_) std::rethrow_exception(failure_);
  transfers_.raise_misfit();
}

void Execution::forget_all() { Queue::only().close(); }

void Execution::on_complete() {
  if (--unfinished_ == 0) Queue::only().push(*this);
}

/// Under the progress lock. Afterwards it may be complete and gone.
void Execution::advance() {
  const std::vector<Step>& steps = schedule_.steps();
  for (++unfinished_;; ++next_step_) {
    if (next_step_ == steps.size() || steps[next_step_].kind == Step::Kind::end_round) {
      if (unfinished_ != 1) return void(--unfinished_);
      transfers_.end_round();
      if (next_step_ != steps.size()) continue;
      unfinished_ = 0;
      --Queue::only().under_way;
      return done_->complete();  // NOLINT(bugprone-unchecked-optional-access)
    }
    const Step& step = steps[next_step_];
    if (step.kind == Step::Kind::send) {
      ++unfinished_;
      if (!transfers_.send(step)) --unfinished_;
    } else if (step.kind == Step::Kind::receive) {
      ++unfinished_;
      transfers_.receive(step);
    } else if (step.kind == Step::Kind::combine && schedule_.reduction.runs_users_code) {
      return defer_to_program(*this);  // it still counts as taking steps
    } else {
      take_local_step(step, schedule_.reduction);
    }
  }
}

/// Takes the combination at which `advance` has stopped, and those that follow it.
bool Execution::run() {
  const std::vector<Step>& steps = schedule_.steps();
  for (; next_step_ != steps.size() && steps[next_step_].kind == Step::Kind::combine;
       ++next_step_) {
    try {
      take_local_step(steps[next_step_], schedule_.reduction);
    } catch (const std::exception&) {
      failure_ = std::current_exception();
    }
  }
  {
    const ProgressGuard guard;
    --unfinished_;
    to_completion([this] { advance(); });
  }
  send_held_messages();
  return true;
}

}  // namespace isomer::collectives
