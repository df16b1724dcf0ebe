// How a sender knows that a rank has dealt with its messages.
#pragma once

#include <atomic>
#include <cstdint>

namespace isomer::rma {

/// Stands for one message, and for all that went to the same rank before it. It is served once a
/// count, of answers or of the messages that an inbox has handled, has reached its number.
class Ticket {
 public:
  Ticket() = default;
  Ticket(const std::atomic<std::uint64_t>& served, std::uint64_t number) noexcept
      : served_(&served), number_(number) {}

  explicit operator bool() const noexcept { return served_ != nullptr; }
  std::uint64_t number() const noexcept { return number_; }

  bool is_served_by(const std::atomic<std::uint64_t>& count) const noexcept {
    return served_ == &count;
  }

  /// Makes it stand for a later message that the same count serves.
  void extend_to(std::uint64_t number) noexcept { number_ = number; }

  /// Needs no lock. Acquire: the message has had its effect, and an answer's data is in place.
  bool is_served() const noexcept { return served_->load(std::memory_order_acquire) >= number_; }
  bool is_pending() const noexcept { return served_ != nullptr && !is_served(); }

 private:
  const std::atomic<std::uint64_t>* served_ = nullptr;
  std::uint64_t number_ = 0;
};

}  // namespace isomer::rma
