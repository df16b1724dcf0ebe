// Notifications, for both faces: a tag that follows a put or a get to its target, and is matched
// there as a message is. They come through the request channel, so a rank polls one queue head
// however large the job, and one that falls behind loses none.
#pragma once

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
struct [[gnu::packed]] NotificationHeader {
  matching::Key key() const noexcept { return {context, source, tag}; }

  symmetric::Place place;  // of the bytes that follow, if any do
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
  const auto& [mailbox, key] = notification;
  const NotificationHeader header{place, key.source, key.tag,
                                  static_cast<std::uint16_t>(key.context),
                                  static_cast<std::uint16_t>(mailbox)};
  rma::post(context, {rank, rma::Topic::notification, bytes_of(header), rider});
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
/// were made. Every call, the constructor's too, is made under the progress lock.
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

  /// Without the lock: waits for `done`, which is all that the expectation's completion sets.
  template <class Describe>
  [[gnu::always_inline]] void await(Expectation& expectation, DoneFlag& done, Describe describe) {
    const auto ends_wait = [&](rma::Topic topic, ConstBytes message)
        __attribute__((always_inline)) {
      if (topic != rma::Topic::notification || !try_fulfil(expectation, message)) return false;
      done.complete();
      return true;
    };
    rma::wait_watching_inbox([&] { return done.is_complete(); }, describe, ends_wait);
  }

  /// For one that is still missing some. What it has matched stays matched.
  void cancel(Expectation& expectation) noexcept { expected_.remove(expectation); }

  /// Takes the earliest notification that fits and that nobody expects, if there is one.
  bool try_take(const matching::Key& pattern, matching::Key& taken);

 private:
  /// Null unless a rider of `size` bytes at `place` lies in this mailbox's own memory.
  [[gnu::always_inline]] std::byte* try_map(symmetric::Place place,
                                            std::size_t size) const noexcept {
    const bool is_own = place.region == number_ && fits(place.offset, size, memory_.size());
    return is_own ? memory_.data() + place.offset : nullptr;
  }

  /// The fast path of `handle`: the message, from this node, is all that `expectation` misses.
  [[gnu::always_inline]] bool try_fulfil(Expectation& expectation, ConstBytes message) noexcept {
    const auto header = load_unaligned<NotificationHeader>(message.data());
    const ConstBytes rider = message.subspan(sizeof header);
    std::byte* const start = try_map(header.place, rider.size());
    if (header.mailbox != number_ || expectation.missing != 1 ||
        (start == nullptr && !rider.empty()) || !expected_.try_take(expectation, header.key()))
        [[unlikely]] {
      return false;
    }
    if (rider.size() > longest_rider) __builtin_unreachable();  // spares the copy its long cases
    copy_bytes(start, rider.data(), rider.size());
    expectation.missing = 0;
    expectation.last = header.key();
    return true;
  }

  static void handle(int sender, ConstBytes message);
  void expect_after_search(Expectation& expectation);
  void arrive(const matching::Key& key);

  std::uint32_t number_;
  Bytes memory_;
  matching::PostedQueue expected_;
  matching::UnexpectedQueue unexpected_;
};

}  // namespace isomer::notify
