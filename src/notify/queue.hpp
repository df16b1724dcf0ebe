// Where a rank's notifications are matched, as messages are, with those who expect them.
#pragma once

#include <cstdint>

#include "diagnostics/awaited.hpp"
#include "job/rank_list.hpp"
#include "matching/posted_queue.hpp"
#include "matching/unexpected_queue.hpp"
#include "notify/notification.hpp"

namespace isomer::notify {

/// A wait for `missing` more notifications that fit `key`, which may have wildcards.
struct Expectation : matching::Posted {
  /// `process` is the one that the source stands for, unless that is a wildcard.
  void describe(ProcessId process, Awaited& awaited) const;

  std::uint64_t missing = 0;
  matching::Label last{};  // of those that it has matched
  Callback* done = nullptr;
};

/// Notifications match in the order of their arrival, and expectations in the order in which they
/// were made. Callers hold the progress lock, the constructor's too.
class NotificationQueue {
 public:
  /// No other live queue has `number`, which is small. Notifications to none are dropped. `memory`
  /// is what is exposed as the region of that number, if that is one range.
  explicit NotificationQueue(std::uint32_t number, Bytes memory = {});
  ~NotificationQueue();
  NotificationQueue(const NotificationQueue&) = delete;
  NotificationQueue& operator=(const NotificationQueue&) = delete;

  /// Its `done` is called when none is missing, which may be at once.
  [[gnu::always_inline]] void expect(Expectation& expectation) {
    unexpected_.empty() && expectation.missing != 0 ? expected_.post(expectation)
                                                    : expect_after_search(expectation);
  }

  /// For one that is still missing some. What it has matched stays matched.
  void cancel(Expectation& expectation) noexcept { expected_.remove(expectation); }

  /// Takes the earliest notification that fits and that nobody expects, if there is one.
  bool try_take(const matching::Key& pattern, matching::Key& taken);

  /// For checks. The others are linked to it; null if there is none.
  const matching::Unexpected* newest_unmatched() const noexcept { return unexpected_.last(); }

  /// For checks: takes the program's notifications, which have context 0, and names the first few.
  /// Their sources are places in `senders`, or else ranks of the job.
  void warn_of_unmatched(const RankList* senders = nullptr);

 private:
  /// Whether `size` bytes at `place` lie in this queue's own memory.
  bool owns(symmetric::Place place, std::size_t size) const noexcept {
    return place.region == number_ && fits(place.offset, size, memory_.size());
  }

  static void handle(ProcessId sender, ConstBytes message);
  void expect_after_search(Expectation& expectation);
  void arrive(const matching::Key& key);

  std::uint16_t number_;
  Bytes memory_;
  matching::PostedQueue expected_;
  matching::UnexpectedQueue unexpected_;
};

}  // namespace isomer::notify
