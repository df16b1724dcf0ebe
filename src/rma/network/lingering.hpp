// Whether a batch that could leave should stay for the program's next message.
#pragma once

#include <algorithm>
#include <chrono>
#include <optional>

#include "progress/engine.hpp"
#include "rma/network/alarm.hpp"

namespace isomer::rma {

/// A batch that stays saves a transmission if another message joins it, and costs its receiver the
/// time until the program is back. Both show whether or not it stays, so this keeps their average
/// either way. A program that goes off to compute pays for few wrong guesses.
class Lingering {
 public:
  using Clock = Alarm::Clock;

  /// What the sender's core spends on one over TCP.
  static constexpr Clock::duration transmission = std::chrono::microseconds{4};
  static constexpr Clock::duration longest_listen = 2 * transmission;

  bool is_allowed_by(Leeway leeway, Clock::time_point now) const noexcept {
    if (trial_ && now - trial_->start > longest_listen + transmission) return false;
    if (leeway == Leeway::if_proven) return average_gain_.count() > 0;
    return leeway != Leeway::none && average_gain_ > -transmission / 8;
  }

  bool has_begun() const noexcept { return trial_.has_value(); }

  /// A batch that has been joined is what its receiver waits for, so nothing would be heard.
  bool is_alone() const noexcept { return trial_ && !trial_->has_company; }

  /// A batch for `rank` could have left, and may have.
  void begin(Clock::time_point now, int rank) noexcept {
    if (!trial_) trial_ = {now, rank, false};
  }

  void note_message_to(int rank) noexcept {
    if (trial_ && trial_->rank == rank) trial_->has_company = true;
  }

  /// The batch would leave now in any case.
  void end(Clock::time_point now) noexcept {
    if (!trial_) return;
    Clock::duration gain = -std::min<Clock::duration>(now - trial_->start, Alarm::delay);
    if (trial_->has_company) gain += transmission;
    average_gain_ += (gain - average_gain_) / trials_remembered;
    trial_.reset();
  }

 private:
  static constexpr int trials_remembered = 128;

  struct Trial {
    Clock::time_point start;
    int rank;
    bool has_company;
  };

  std::optional<Trial> trial_;
  Clock::duration average_gain_{};
};

}  // namespace isomer::rma
