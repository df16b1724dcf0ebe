// Looks only at the lanes whose senders have rung. An empty poll reads one word, however many lanes
// there are, and each packet costs its sender an atomic instruction. A sender on another node
// cannot ring, so its lane is always looked at.
#include <array>
#include <bit>
#include <cstddef>
#include <vector>

#include "polling/policy.hpp"

namespace isomer::polling {
namespace {

class DoorbellPolicy final : public Policy {
 public:
  explicit DoorbellPolicy(Device& device) : ready_bits_(device.make_ready_bits()) {}

 private:
  Lane* next(Lanes /*lanes*/) noexcept override {
    // Only a bit that is news is worth taking the line from the senders. Acquire: pairs with
    // `ring`.
    if ((ready_bits_.rung.load(std::memory_order_relaxed) & ~heard_) != 0) {
      heard_ |= ready_bits_.rung.exchange(0, std::memory_order_acquire);
    }
    heard_ |= never_rung_;
    while (heard_ != 0) {
      const unsigned bit = (turn_ + std::countr_zero(std::rotr(heard_, turn_))) % ReadyBits::bits;
      for (Lane* const lane : lanes_by_bit_[bit]) {
        if (!lane->has_packet()) continue;
        turn_ = static_cast<int>(bit + 1);
        return lane;
      }
      // A packet that comes after that look rings after it too.
      heard_ &= ~(std::uint64_t{1} << bit);
    }
    return nullptr;
  }

  /// A sender may have rung before its lane was opened here.
  void on_lane_opened(Lanes lanes) override {
    lanes_by_bit_ = {};
    never_rung_ = 0;
    for (Lane* const lane : lanes) {
      const unsigned bit = ReadyBits::bit_of(lane->sender);
      lanes_by_bit_[bit].push_back(lane);
      (lane->is_remote ? never_rung_ : heard_) |= std::uint64_t{1} << bit;
    }
  }

  ReadyBits& ready_bits_;
  std::uint64_t heard_ = 0;  // a bit stays here until its lanes are found empty
  std::uint64_t never_rung_ = 0;
  int turn_ = 0;
  std::array<std::vector<Lane*>, ReadyBits::bits> lanes_by_bit_;
};

const Registration doorbell("doorbell", construct<DoorbellPolicy>);

}  // namespace
}  // namespace isomer::polling
