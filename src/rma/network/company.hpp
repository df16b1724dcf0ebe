// Whether the first message after a poll should wait for others to share its batch.
#pragma once

#include <algorithm>

namespace isomer::rma {

/// Holding a message needs the alarm, which on some hosts costs more than a transmission. So after
/// a run of lone messages, as in a ping-pong, the next leaves at once. A stray pair does not end a
/// long run: a barrier that has nothing to wait for makes one.
class Company {
 public:
  static constexpr int lone_messages_in_a_run = 16;

  /// For each message of the program's that would begin a batch or join one.
  void note_message() noexcept {
    if (sent_since_poll_ == 0) {
      loneliness_ = std::min(loneliness_ + 1, 2 * lone_messages_in_a_run);
    } else {
      loneliness_ = sent_since_poll_ == 1 ? std::max(loneliness_ - weight_of_a_pair, 0) : 0;
    }
    sent_since_poll_ = std::min(sent_since_poll_ + 1, 2);
  }

  void note_poll() noexcept { sent_since_poll_ = 0; }

  /// For the message that was noted last.
  bool is_likely() const noexcept { return loneliness_ < lone_messages_in_a_run; }

 private:
  /// A pair in one batch saves about what holding this many messages costs.
  static constexpr int weight_of_a_pair = 4;

  int loneliness_ = 0;
  int sent_since_poll_ = 0;  // counted up to 2
};

}  // namespace isomer::rma
