// Where a rank's notifications are matched, as messages are, with those who expect them.
#pragma once

#include <cstdint>

#include "matching/posted_queue.hpp"
#include "matching/unexpected_queue.hpp"
#include "notify/notification.hpp"
#include "rma/node/watch.hpp"
#include "rma/pull.hpp"

namespace isomer::notify {

/// A wait for `missing` more notifications that fit `key`, which may have wildcards.
struct Expectation : matching::Posted {
  /// `rank` is the one in the job that the source stands for, unless that is a wildcard.
  void describe(int rank, Awaited& awaited) const;

  std::uint64_t missing = 0;
  matching::Label last{};  // of those that it has matched
  rma::Completion* done = nullptr;
};

/// Notifications match in the order of their arrival, and expectations in the order in which they
/// were made. Callers hold the progress lock, the constructor's too, unless a function takes it.
class Mailbox {
 public:
  /// No other live mailbox has `number`, which is small. Notifications to none are dropped.
  /// `memory` is what is exposed as the region of that number, if that is one range.
  explicit Mailbox(std::uint32_t number, Bytes memory = {});
  ~Mailbox();
  Mailbox(const Mailbox&) = delete;
  Mailbox& operator=(const Mailbox&) = delete;

  /// Its `done` is told when none is missing, which may be at once.
  void expect(Expectation& expectation) {
    unexpected_.empty() && expectation.missing != 0 ? expected_.post(expectation)
                                                    : expect_after_search(expectation);
  }

  Filter filter_for(const matching::Key& pattern) const noexcept {
    return Filter({number_, pattern});
  }

  /// Spares a caller that misses one notification its `expect`, if that is the next message from
  /// this node and has come. It calls `keep(label)` and takes the lock.
  template <class Keep>
  [[gnu::always_inline]] bool try_take_now(const Filter& filter, Keep keep) noexcept {
    const BiasedLock::QuickGuard guard(progress_lock);
    rma::NodeTransport* const node = rma::clear_node_transport;
    if (!guard || node == nullptr || !is_idle()) [[unlikely]] {
      return false;
    }
    const auto try_handle = [&](ConstBytes message) __attribute__((always_inline)) {
      return try_accept(filter, message, keep);
    };
    return node->try_take_now(rma::Topic::notification, try_handle);
  }

  /// The fast path of `expect`, for an expectation that misses some. It takes the lock.
  [[gnu::always_inline]] bool try_expect(Expectation& expectation) noexcept {
    const BiasedLock::QuickGuard guard(progress_lock);
    if (!guard || !is_idle()) return false;
    expected_.post(expectation);
    return true;
  }

  /// Waits for `done`, which is all that the expectation's completion sets. It takes the lock.
  template <class Describe>
  [[gnu::always_inline]] void await(Expectation& expectation, DoneFlag& done, Describe describe) {
    const auto keep = [&](matching::Label label) { expectation.last = label; };
    if (try_fulfil_soon(expectation, filter_for(expectation.key), keep)) return done.complete();
    rma::wait_watching_inbox([&] { return done.is_complete(); }, describe);
  }

  /// The fast path of `await`: the next message from this node is all that the expectation misses.
  /// `filter` is for its key. The expectation is then over, though its `missing` stays and its
  /// `done` is not told. It takes the lock.
  template <class Keep>
  [[gnu::always_inline]] bool try_fulfil_soon(const Expectation& expectation, const Filter& filter,
                                              Keep keep) noexcept {
    const BiasedLock::QuickGuard guard(progress_lock);
    if (!guard || !expected_.is_first(expectation) || expectation.missing != 1) return false;
    rma::NodeTransport* const node = rma::clear_node_transport;
    const auto try_handle = [&](ConstBytes message) __attribute__((always_inline)) {
      if (!try_accept(filter, message, keep)) return false;
      expected_.remove_first(expectation);
      return true;
    };
    return node != nullptr && node->try_take_next(rma::Topic::notification, try_handle);
  }

  /// For one that is still missing some. What it has matched stays matched.
  void cancel(Expectation& expectation) noexcept { expected_.remove(expectation); }

  /// Takes the earliest notification that fits and that nobody expects, if there is one.
  bool try_take(const matching::Key& pattern, matching::Key& taken);

 private:
  [[gnu::always_inline]] bool is_idle() const noexcept {
    return unexpected_.empty() && expected_.empty();
  }

  /// Whether a rider of `size` bytes at `place` lies in this mailbox's own memory.
  [[gnu::always_inline]] bool owns(symmetric::Place place, std::size_t size) const noexcept {
    if (place.region != number_) [[unlikely]] {
      return false;
    }
    // The sum cannot overflow: an offset has 48 bits, and a message is short.
    return place.offset + size <= memory_.size();
  }

  /// The fast path of `handle`, for a notification that `filter` passes: stores its rider.
  template <class Keep>
  [[gnu::always_inline]] bool try_accept(const Filter& filter, ConstBytes message,
                                         Keep keep) noexcept {
    const auto& header = *reinterpret_cast<const NotificationHeader*>(message.data());
    if (!filter.passes(header)) [[unlikely]] {
      return false;
    }
    if (const ConstBytes rider = message.subspan(sizeof header); !rider.empty()) {
      if (rider.size() > longest_rider) __builtin_unreachable();  // spares the copy its long cases
      if (!owns(header.place(), rider.size())) [[unlikely]] {
        return false;
      }
      copy_bytes(&memory_[header.place().offset], rider.data(), rider.size());
    }
    keep(header.label());
    return true;
  }

  static void handle(int sender, ConstBytes message);
  void expect_after_search(Expectation& expectation);
  void arrive(const matching::Key& key);

  std::uint16_t number_;
  Bytes memory_;
  matching::PostedQueue expected_;
  matching::UnexpectedQueue unexpected_;
};

}  // namespace isomer::notify
