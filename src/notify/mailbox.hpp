// Notifications, for both faces: a tag that follows a put or a get to its target, and is matched
// there as a message is. They come through the request channel, so a rank polls one queue head
// however large the job, and one that falls behind loses none.
#pragma once

#include <bit>
#include <cstdint>

#include "matching/posted_queue.hpp"
#include "matching/unexpected_queue.hpp"
#include "rma/message_carrier.hpp"
#include "rma/node/watch.hpp"
#include "rma/pull.hpp"
#include "symmetric_heap/address.hpp"

namespace isomer::notify {

/// The key's context keeps a program's notifications apart from those that the library sends.
struct Notification {
  std::uint32_t mailbox;
  matching::Key key;
};

/// A notification as it travels.
struct [[gnu::packed, gnu::may_alias]] NotificationHeader {
  [[gnu::always_inline]] static NotificationHeader of(const Notification& notification,
                                                      symmetric::Place place) noexcept {
    const matching::Key& key = notification.key;
    return {std::bit_cast<std::uint64_t>(place), key.source, key.tag,
            static_cast<std::uint16_t>(key.context),
            static_cast<std::uint16_t>(notification.mailbox)};
  }

  matching::Key key() const noexcept { return {context, source, tag}; }

  /// Of the bytes that follow, if any do.
  symmetric::Place place() const noexcept {
    return std::bit_cast<symmetric::Place>(std::uint64_t{place_bits});
  }

  std::uint64_t place_bits;  // a packed bit-field would be read and written byte by byte
  std::int32_t source;
  std::int32_t tag;
  std::uint16_t context;
  std::uint16_t mailbox;
};

/// A put of up to this many bytes costs less inside its notification than beside it.
constexpr std::size_t longest_rider = sizeof(rma::Inbox::Short) - sizeof(NotificationHeader);

/// Whoever matches the notification sees the context's earlier operations on `rank` complete, and
/// `rider` put at `place`. It is itself completed as a put is. The caller holds no lock.
[[gnu::always_inline]] inline void send(rma::Context& context, int rank,
                                        const Notification& notification,
                                        symmetric::Place place = {}, ConstBytes rider = {}) {
  const auto header = NotificationHeader::of(notification, place);
  rma::post(context, rank, rma::Topic::notification, header, rider);
}

/// A wait for `missing` more notifications that fit `key`, which may have wildcards.
struct Expectation : matching::Posted {
  /// `rank` is the one in the job that the source stands for, unless that is a wildcard.
  void describe(int rank, Awaited& awaited) const;

  std::uint64_t missing = 0;
  matching::Key last{};  // of those that it has matched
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

  /// The fast path of `expect`, for an expectation that misses one: the next message from this
  /// node, which has come. Then only its `last` is set. It takes the lock.
  [[gnu::always_inline]] bool try_fulfil_now(Expectation& expectation) noexcept {
    const BiasedLock::QuickGuard guard(progress_lock);
    if (!guard || !unexpected_.empty() || !expected_.empty()) return false;
    rma::NodeTransport* const node = rma::clear_node_transport;
    const auto try_handle = [&](ConstBytes message) __attribute__((always_inline)) {
      return try_accept(expectation.key, message, expectation.last);
    };
    return node != nullptr && node->try_take_now(rma::Topic::notification, try_handle);
  }

  /// The fast path of `expect`, for an expectation that misses some. It takes the lock.
  [[gnu::always_inline]] bool try_expect(Expectation& expectation) noexcept {
    const BiasedLock::QuickGuard guard(progress_lock);
    if (!guard || !unexpected_.empty() || !expected_.empty()) return false;
    expected_.post(expectation);
    return true;
  }

  /// Waits for `done`, which is all that the expectation's completion sets. It takes the lock.
  template <class Describe>
  [[gnu::always_inline]] void await(Expectation& expectation, DoneFlag& done, Describe describe) {
    if (try_fulfil_soon(expectation, expectation.last)) return done.complete();
    rma::wait_watching_inbox([&] { return done.is_complete(); }, describe);
  }

  /// The fast path of `await`: the next message from this node is all that the expectation misses.
  /// Its key goes to `last`. The expectation is then over, though its `missing` stays and its
  /// `done` is not told. It takes the lock.
  [[gnu::always_inline]] bool try_fulfil_soon(const Expectation& expectation,
                                              matching::Key& last) noexcept {
    const BiasedLock::QuickGuard guard(progress_lock);
    if (!guard || !expected_.is_first(expectation) || expectation.missing != 1) return false;
    rma::NodeTransport* const node = rma::clear_node_transport;
    const auto try_handle = [&](ConstBytes message) __attribute__((always_inline)) {
      if (!try_accept(expectation.key, message, last)) return false;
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
  /// Whether a rider of `size` bytes at `place` lies in this mailbox's own memory.
  [[gnu::always_inline]] bool owns(symmetric::Place place, std::size_t size) const noexcept {
    // The sum cannot overflow: an offset has 48 bits, and a message is short.
    return place.region == number_ && place.offset + size <= memory_.size();
  }

  /// The fast path of `handle`, for a notification that fits `pattern`: stores its rider and key.
  [[gnu::always_inline]] bool try_accept(const matching::Key& pattern, ConstBytes message,
                                         matching::Key& last) noexcept {
    const auto& header = *reinterpret_cast<const NotificationHeader*>(message.data());
    if (header.mailbox != number_ || !pattern.matches(header.key())) return false;
    if (const ConstBytes rider = message.subspan(sizeof header); !rider.empty()) {
      if (rider.size() > longest_rider) __builtin_unreachable();  // spares the copy its long cases
      if (!owns(header.place(), rider.size())) return false;
      copy_bytes(&memory_[header.place().offset], rider.data(), rider.size());
    }
    last = header.key();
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
