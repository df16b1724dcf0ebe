// Notifications, for both faces: a tag that follows a put or a get to its target. They come through
// the request channel, so a rank polls one queue head however large the job, and one that falls
// behind loses none.
#pragma once

#include <bit>
#include <cstdint>

#include "matching/key.hpp"
#include "rma/message_carrier.hpp"
#include "symmetric_heap/address.hpp"

namespace isomer::notify {

/// The key's context keeps a program's notifications apart from those that the library sends.
struct Notification {
  std::uint32_t mailbox;
  matching::Key key;
};

/// A notification as it travels. Its pairs are words, so each takes one store and one compare.
struct [[gnu::packed, gnu::may_alias]] NotificationHeader {
  struct Address {
    std::uint16_t context;
    std::uint16_t mailbox;
  };

  [[gnu::always_inline]] static NotificationHeader of(const Notification& notification,
                                                      symmetric::Place place = {}) noexcept {
    const matching::Key& key = notification.key;
    const Address address{static_cast<std::uint16_t>(key.context),
                          static_cast<std::uint16_t>(notification.mailbox)};
    return {std::bit_cast<std::uint64_t>(place), std::bit_cast<std::uint64_t>(key.label()),
            std::bit_cast<std::uint32_t>(address)};
  }

  /// Of the bytes that follow, if any do.
  symmetric::Place place() const noexcept {
    return std::bit_cast<symmetric::Place>(std::uint64_t{place_bits});
  }
  matching::Label label() const noexcept {
    return std::bit_cast<matching::Label>(std::uint64_t{label_bits});
  }
  Address address() const noexcept { return std::bit_cast<Address>(std::uint32_t{address_bits}); }
  matching::Key key() const noexcept { return {address().context, label().source, label().tag}; }

  std::uint64_t place_bits;  // a packed bit-field would be read and written byte by byte
  std::uint64_t label_bits;
  std::uint32_t address_bits;
};

/// Tells whether a header is for one mailbox and fits one pattern, without a branch on wildcards.
class Filter {
 public:
  explicit Filter(const Notification& pattern) noexcept
      : wanted_(NotificationHeader::of(pattern)), exact_bits_(exact_bits_of(pattern.key)) {}

  [[gnu::always_inline]] bool passes(const NotificationHeader& header) const noexcept {
    const std::uint64_t wrong_label = (header.label_bits ^ wanted_.label_bits) & exact_bits_;
    return (wrong_label | (header.address_bits ^ wanted_.address_bits)) == 0;
  }

 private:
  static std::uint64_t exact_bits_of(const matching::Key& pattern) noexcept {
    return std::bit_cast<std::uint64_t>(
        matching::Label{pattern.source == matching::any_source ? 0 : ~0,
                        pattern.tag == matching::any_tag ? 0 : ~0});
  }

  NotificationHeader wanted_;
  std::uint64_t exact_bits_;
};

/// A put of up to this many bytes costs less inside its notification than beside it.
constexpr std::size_t longest_rider = sizeof(rma::Inbox::Short) - sizeof(NotificationHeader);

/// Writes a notification like `model`, whose tag and offset are 0.
[[gnu::always_inline]] inline void write_like(const NotificationHeader& model, int tag,
                                              std::uint64_t offset, ConstBytes rider,
                                              std::byte* message) noexcept {
  auto& header = *reinterpret_cast<NotificationHeader*>(message);
  header.place_bits = model.place_bits | std::bit_cast<std::uint64_t>(symmetric::Place{0, offset});
  header.label_bits = model.label_bits | std::bit_cast<std::uint64_t>(matching::Label{0, tag});
  header.address_bits = model.address_bits;
  if (rider.size() > longest_rider) __builtin_unreachable();  // spares the copy its long cases
  copy_bytes(message + sizeof header, rider.data(), rider.size());
}

/// Whoever matches the notification sees the context's earlier operations on `rank` complete, and
/// `rider` put at `place`. It is itself completed as a put is. The caller holds no lock.
[[gnu::always_inline]] inline void send(rma::Context& context, int rank,
                                        const Notification& notification,
                                        symmetric::Place place = {}, ConstBytes rider = {}) {
  const auto header = NotificationHeader::of(notification, place);
  rma::post(context, rank, rma::Topic::notification, header, rider);
}

}  // namespace isomer::notify
