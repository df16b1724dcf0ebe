// Polling. A progress engine is a lock, and the sources that must be polled under it for
// communication to advance. Each endpoint has one. Most programs only ever use the main engine;
// threads that communicate side by side get further ones, so that they share no lock.
#pragma once

#include <array>
#include <atomic>
#include <exception>
#include <span>

#include "diagnostics/call_site.hpp"
#include "platform/biased_lock.hpp"
#include "progress/doorbell.hpp"

namespace isomer {

/// Every member but `may_have_work` is called under its engine's lock, on the program's threads or
/// on a progress thread. None of them waits.
class ProgressSource {
 public:
  ProgressSource() = default;
  ProgressSource(const ProgressSource&) = delete;
  ProgressSource& operator=(const ProgressSource&) = delete;
  virtual ~ProgressSource() = default;

  /// Does what can be done now, and says whether that was anything.
  virtual bool poll() = 0;

  /// Whether an idle poll takes only a few loads.
  virtual bool polls_quickly() const noexcept { return false; }

  /// False spares threads a shared lock. It only reads, since it runs without that lock.
  virtual bool may_have_work() const noexcept { return true; }

  /// This rank has waited for a while: rings the peers that have yet to take what it sent them.
  virtual void ring_slow_peers() {}

  /// Sends the messages that it has held back for coalescing.
  virtual void send_held() {}

  /// Whether work is queued here that no peer knows to ask for.
  virtual bool has_backlog() const noexcept { return false; }
};

/// Nobody waits, or runs a user's callback, while holding its lock. A thread that needs two engines
/// takes the main one's lock first.
class ProgressEngine {
 public:
  BiasedLock lock;

  // These take the lock.

  void add(ProgressSource& source);
  void remove(ProgressSource& source);

  /// For the program: polls every source, and says whether anything happened. For a caller that
  /// `is_spinning`, most calls poll only the source that last had work, which it then sees sooner.
  bool poll(bool is_spinning);

  /// By the progress thread: ends its duty here, so that the next `call_progress_thread` wakes it.
  /// False if there is a backlog, or somebody holds the lock.
  bool try_to_dismiss_progress_thread() noexcept;

  // These are for holders of the lock.

  bool poll_sources();
  void ring_slow_peers();
  void send_held();
  bool has_backlog() const noexcept;

  /// By a source that now has a backlog: the progress thread will work it off if the program does
  /// not. It costs one load while that thread is on duty.
  [[gnu::always_inline]] void call_progress_thread() noexcept {
    if (!has_called_thread_) [[unlikely]] {
      wake_progress_thread();
    }
  }

  /// By the source that coalesces. It keeps a deadline, but no wait or test should spin or return
  /// before such messages have left.
  void note_holding(bool holds) noexcept;

  /// Counts the operations that end in a callback. A thread may wait for one without naming this
  /// engine, so while there are any, every wait polls it.
  void count_callbacks(int change) noexcept;

  // These need no lock. Relaxed: they are hints, which only choose the locks to take.

  bool holds_messages() const noexcept { return holds_messages_.load(std::memory_order_relaxed); }
  bool has_callbacks() const noexcept { return callbacks_.load(std::memory_order_relaxed) != 0; }

 private:
  template <class Visit>
  bool visit_sources(Visit visit) const;
  bool poll_alone(bool is_spinning);
  bool poll_among_threads(bool is_spinning);
  void wake_progress_thread() noexcept;

  // Written under the lock, and atomic for the threads that only ask `may_have_work`.
  std::array<std::atomic<ProgressSource*>, 8> sources_{};
  ProgressSource* favourite_ = nullptr;  // it last had work, so it is the likeliest to have more
  unsigned polls_of_favourite_ = 0;
  bool has_called_thread_ = false;
  std::atomic<bool> holds_messages_{false};
  std::atomic<int> callbacks_{0};
};

/// That of the main endpoint. Its lock also guards all that message handlers touch, which includes
/// the MPI device, and is called *the* progress lock.
extern constinit ProgressEngine main_engine;

class ProgressGuard : BiasedLock::Guard {
 public:
  [[gnu::always_inline]] ProgressGuard() noexcept : Guard(main_engine.lock) {}
  [[gnu::always_inline]] ~ProgressGuard() = default;
};

/// Whether several of the program's threads may be inside the library at once.
inline bool calls_are_concurrent() noexcept { return main_engine.lock.is_shared(); }

constexpr std::size_t most_engines = 17;

/// The main engine comes first. Any thread may look, but only one at a time may add, and engines
/// are forgotten only when no other thread is left.
std::span<ProgressEngine* const> engines() noexcept;
void add_engine(ProgressEngine& engine) noexcept;
void forget_further_engines() noexcept;

/// Runs a message's handler, or another step of a source. If that fails, the job ends: a message
/// that is half handled can be neither dropped nor handled again, and the call that happened to
/// poll could not return an error while its own operations are still queued.
template <class Step>
[[gnu::always_inline]] inline auto to_completion(Step step) {
  try {
    return step();
  } catch (const std::exception&) {
    die_in_current_call();
  }
}

/// Polls for the program: the main engine, the others that have callbacks to come, and then runs
/// the program's tasks. Says whether anything happened.
bool progress(bool is_spinning = false);

extern std::atomic<int> engines_holding_messages;

[[gnu::always_inline]] inline bool holds_messages() noexcept {
  // Relaxed: a thread needs to see only its own messages.
  return engines_holding_messages.load(std::memory_order_relaxed) != 0;
}

[[gnu::cold]] void send_held_messages_now();

/// Sends what any engine holds back for coalescing. The caller holds no lock.
[[gnu::always_inline]] inline void send_held_messages() {
  if (holds_messages()) [[unlikely]] {
    send_held_messages_now();
  }
}

extern constinit Doorbell* doorbell_in_use;

[[gnu::always_inline]] inline Doorbell& own_doorbell() noexcept { return *doorbell_in_use; }

/// Grows whenever the program polls, which tells a progress thread that it is not needed. Relaxed:
/// a stale count only makes that thread look once too often.
inline unsigned program_polls() noexcept {
  return own_doorbell().polls.load(std::memory_order_relaxed);
}

inline void count_poll() noexcept {
  own_doorbell().polls.store(program_polls() + 1, std::memory_order_relaxed);
}

/// Null goes back to a doorbell that no peer can reach.
void set_own_doorbell(Doorbell* doorbell) noexcept;

}  // namespace isomer
