// Whether a message is likely to get company if it is held back. A burst is what the program sends
// between two waits. Holding a burst of one saves no transmission, and its deadline costs a timer.
#pragma once

#include <algorithm>

namespace isomer::transport {

class BurstHistory {
 public:
  /// Programs mix both kinds, and a wrong "alone" costs a transmission, so it takes a run of them.
  static constexpr int lone_bursts_to_believe = 8;

  /// Notes a message, and says whether to hold it. One that may not be held begins no burst.
  bool add(bool may_hold) noexcept {
    if (has_begun_) {
      lone_bursts_ = 0;
      has_company_ = true;
    }
    has_begun_ |= may_hold;
    return may_hold && lone_bursts_ < lone_bursts_to_believe;
  }

  /// The program waits or tests.
  void end() noexcept {
    if (has_begun_ && !has_company_)
      lone_bursts_ = std::min(lone_bursts_ + 1, lone_bursts_to_believe);
    has_begun_ = has_company_ = false;
  }

 private:
  int lone_bursts_ = 0;  // in a row
  bool has_begun_ = false;
  bool has_company_ = false;
};

}  // namespace isomer::transport
