// When a rank that exchanges short messages looks at its inbox, takes the line for its reply, and
// polls its other sources.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "rma/node/habits.hpp"
#include "rma/node/inbox.hpp"

namespace isomer::rma {

class Rhythm {
 public:
  // A rank that attends only to its inbox must not keep its other sources waiting for longer.
  static constexpr int watches_between_polls = 64;
  static constexpr std::uint64_t takes_between_polls = 1024;

  bool pauses() const noexcept { return habits_.has(Habits::pausing); }

  /// False if it is time to poll, until `begin_run`.
  [[gnu::always_inline]] bool try_begin_watch() noexcept {
    if (watches_left_ == 0) return false;
    --watches_left_;
    return true;
  }

  /// Messages that were taken at once count too, since a habit changes how many those are.
  void begin_run(Habits::Clock::time_point now, std::uint64_t handled) noexcept {
    watches_left_ = watches_between_polls;
    const std::uint64_t messages = handled - std::exchange(handled_before_run_, handled);
    habits_.end_run(now, std::max<std::uint64_t>(messages, watches_between_polls));
  }

  /// It is time to poll.
  void cut_run_short() noexcept {
    habits_.spoil_run();
    watches_left_ = 0;
  }

  /// Whether to look, without waiting, for the message that has `handled` before it.
  [[gnu::always_inline]] bool may_take_at_once(std::uint64_t handled) noexcept {
    if (handled < take_limit_) [[likely]] {
      return true;
    }
    if (take_limit_ != just_replied) cut_run_short();
    take_limit_ = handled + takes_between_polls;
    return false;
  }

  /// A message often begets one to whom we last wrote, and taking that line from its reader can
  /// overlap all that comes before our store.
  void prefetch_for_reply() noexcept {
    if (likely_slot_ != nullptr) prefetch_for_writing(std::exchange(likely_slot_, nullptr));
  }

  /// The same, by whichever way is the habit.
  void claim_for_reply() noexcept {
    if (likely_slot_ == nullptr) return;
    Inbox::Slot* const slot = std::exchange(likely_slot_, nullptr);
    habits_.has(Habits::knocking) ? slot->knock() : prefetch_for_writing(slot);
    knocks_ahead_ = habits_.has(Habits::knocking_ahead);
  }

  /// `slot` is for the message that has `number` before it. If we sent that one too and have
  /// not waited since, this is a stream.
  [[gnu::always_inline]] void before_sending(Inbox::Slot& slot, std::uint32_t number) noexcept {
    if (number % lines_taken_together == 0 && likely_slot_ == &slot) [[unlikely]] {
#pragma GCC unroll 4
      for (std::uint32_t ahead = 1; ahead < lines_taken_together; ++ahead) (&slot + ahead)->knock();
    }
    likely_slot_ = &slot + 1;
  }

  [[gnu::always_inline]] void after_sending(Inbox::Slot& slot) noexcept {
    if (knocks_ahead_) [[unlikely]] {
      knocks_ahead_ = false;
      take_limit_ = just_replied;
      (&slot + 1)->knock();
    }
  }

 private:
  /// The answer cannot have come yet, and a look would only take its line from its writer.
  static constexpr std::uint64_t just_replied = 0;

  std::uint64_t take_limit_ = takes_between_polls;
  Inbox::Slot* likely_slot_ = nullptr;
  int watches_left_ = watches_between_polls;
  bool knocks_ahead_ = false;  // after the next message
  std::uint64_t handled_before_run_ = 0;
  Habits habits_;
};

}  // namespace isomer::rma
