// Whatever must be polled for communication to advance, and the one lock that guards all of it.
#pragma once

#include "diagnostics/call_site.hpp"
#include "platform/biased_lock.hpp"
#include "progress/doorbell.hpp"

#include <exception>

namespace isomer {

/// Guards the request channel, everything that its handlers touch, and the MPI device.
/// Nobody waits, or runs a user's callback, while holding it.
extern BiasedLock progress_lock;

class ProgressGuard : BiasedLock::Guard {
 public:
  [[gnu::always_inline]] ProgressGuard() noexcept : Guard(progress_lock) {}
  [[gnu::always_inline]] ~ProgressGuard() = default;
};

/// When held messages may stay a little longer, for the program's next ones to join them.
enum class Leeway {
  none,
  if_proven,  // staying has lately saved more than it has cost
  if_cheap,   // it has lately cost little
  to_listen,  // likewise, and a message of their receiver's is due, which they would cross
};

/// Every member but `may_have_work` is called under the progress lock, on the program's threads or
/// on a helper. None of them waits.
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

  /// False spares threads the shared lock. Reads only, since it runs without that lock.
  virtual bool may_have_work() const noexcept { return true; }

  /// This rank has waited for a while: rings the peers that have yet to take what it sent them. It
  /// may first watch them for a moment.
  virtual void ring_slow_peers() {}

  /// Sends what it has held back to go with later messages. See `sources_holding_messages`.
  virtual void send_held(Leeway /*leeway*/) {}

  /// Whether work is queued here that no peer knows to ask for. See `call_helper`.
  virtual bool has_backlog() const noexcept { return false; }
};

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

/// These take the progress lock. A source stays alive until the runtime has stopped.
void add_progress_source(ProgressSource& source);
void remove_progress_source(ProgressSource& source);

/// Polls every source once for the program, and says whether anything happened. For a caller that
/// `is_spinning`, most calls poll only the source that last had work, which it then sees sooner.
bool progress(bool is_spinning = false);

/// How many sources hold messages back. They send them by a deadline, but no wait or test should
/// return, or spin, before they have, except by a `Leeway`.
extern std::atomic<int> sources_holding_messages;

[[gnu::cold]] void send_held_messages_now(Leeway leeway);

[[gnu::always_inline]] inline bool holds_messages() noexcept {
  // Relaxed: a thread needs to see only its own messages.
  return sources_holding_messages.load(std::memory_order_relaxed) != 0;
}

[[gnu::always_inline]] inline void send_held_messages(Leeway leeway = Leeway::none) {
  if (holds_messages()) [[unlikely]] {
    send_held_messages_now(leeway);
  }
}

/// These are for holders of the progress lock.
bool poll_sources();
void ring_slow_peers();
bool any_backlog() noexcept;

/// Grows whenever the program polls, which tells a helper that it is not needed.
unsigned program_polls() noexcept;

/// Under the progress lock, by a source that now has a backlog: the helper will work it off if the
/// program does not. Costs one load while the helper is already on duty.
void call_helper() noexcept;

/// By the helper, outside the lock: ends its duty, so that the next `call_helper` wakes it. False
/// if there is a backlog, or the program is inside the library.
bool try_to_dismiss_helper() noexcept;

Doorbell& own_doorbell() noexcept;

/// Null goes back to a doorbell that no peer can reach.
void set_own_doorbell(Doorbell* doorbell) noexcept;

}  // namespace isomer
