// Notifications, for both faces: a tag that follows a put or a get to its target. They are active
// messages, so a rank polls one queue head however large the job, and one that falls
// behind loses none.
#pragma once

#include <bit>
#include <cstdint>

#include "matching/key.hpp"
#include "rma/context.hpp"
#include "symmetric_heap/address.hpp"

namespace isomer::notify {

/// The key's context keeps a program's notifications apart from those that the library sends.
struct Notification {
  std::uint32_t queue;
  matching::Key key;
};

/// A notification as it travels. Its pairs are words, so each takes one store and one compare.
struct [[gnu::packed, gnu::may_alias]] NotificationHeader {
  struct Recipient {
    std::uint16_t context;
    std::uint16_t queue;
  };

  [[gnu::always_inline]] static NotificationHeader of(const Notification& notification,
                                                      symmetric::Place place = {}) noexcept {
    const matching::Key& key = notification.key;
    const Recipient recipient{static_cast<std::uint16_t>(key.context),
                              static_cast<std::uint16_t>(notification.queue)};
    return {std::bit_cast<std::uint64_t>(place), std::bit_cast<std::uint64_t>(key.label()),
            std::bit_cast<std::uint32_t>(recipient)};
  }

  /// Of the bytes that follow, if any do.
  symmetric::Place place() const noexcept {
    return std::bit_cast<symmetric::Place>(std::uint64_t{place_bits});
  }
  matching::Label label() const noexcept {
    return std::bit_cast<matching::Label>(std::uint64_t{label_bits});
  }
  Recipient recipient() const noexcept {
    return std::bit_cast<Recipient>(std::uint32_t{recipient_bits});
  }
  matching::Key key() const noexcept { return {recipient().context, label().source, label().tag}; }

  std::uint64_t place_bits;  // a packed bit-field would be read and written byte by byte
  std::uint64_t label_bits;
  std::uint32_t recipient_bits;
};

/// A put of up to this many bytes costs less inside its notification than beside it.
constexpr std::size_t longest_immediate =
    transport::Inbox::inline_size - sizeof(NotificationHeader);

/// Whoever matches the notification sees the context's earlier operations on `process` complete,
/// and `immediate` put at `place`. It is itself completed as a put is. The caller holds no lock.
[[gnu::always_inline]] inline void send(rma::Context& context, ProcessId process,
                                        const Notification& notification,
                                        symmetric::Place place = {}, ConstBytes immediate = {}) {
  const auto header = NotificationHeader::of(notification, place);
  context.post(process, transport::HandlerId::notification, header, immediate);
}

}  // namespace isomer::notify
