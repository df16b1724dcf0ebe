// Whether the first message after a poll should wait for others to share its batch.
#pragma once

namespace isomer::rma {

/// Holding a message needs the alarm, which on some hosts costs more than a transmission. So after
/// a run of lone messages, as in a ping-pong, the next leaves at once.
class Company {
 public:
  static constexpr int lone_messages_in_a_run = 16;

  /// For each message of the program's that would begin a batch or join one.
  void note_message() noexcept {
    if (has_sent_since_poll_) {
      lone_messages_ = 0;
    } else if (lone_messages_ < lone_messages_in_a_run) {
      ++lone_messages_;
    }
    has_sent_since_poll_ = true;
  }

  void note_poll() noexcept { has_sent_since_poll_ = false; }

  /// For the message that was noted last.
  bool is_likely() const noexcept { return lone_messages_ < lone_messages_in_a_run; }

 private:
  int lone_messages_ = 0;
  bool has_sent_since_poll_ = false;
};

}  // namespace isomer::rma
