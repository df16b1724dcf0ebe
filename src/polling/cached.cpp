// Looks first at the ISOMER_CACHED_LANES busiest lanes, then at all of them in turn.
#include <algorithm>
#include <cstddef>
#include <vector>

#include "polling/policy.hpp"
#include "polling/rotation.hpp"
#include "settings/settings.hpp"

namespace isomer::polling {
namespace {

class Cached final : public Policy {
  /// Halving every count now and then lets the cache follow a program from phase to phase.
  static constexpr unsigned hits_between_halvings = 256;

  Lane* next(Lanes lanes) noexcept override {
    for (std::size_t place = 0; place < busiest_.size(); ++place) {
      Lane* const lane = lanes[busiest_[place]];
      if (lane->has_packet()) {
        count_hit(busiest_[place]);
        move_up(place);
        return lane;
      }
    }
    Lane* const lane = rotation_.next(lanes);
    if (lane != nullptr) {
      hits_.resize(lanes.size());
      count_hit(rotation_.last_hit());
      consider(rotation_.last_hit());
    }
    return lane;
  }

  void count_hit(std::size_t position) noexcept {
    ++hits_[position];
    if (++all_hits_ % hits_between_halvings != 0) return;
    for (unsigned& hits : hits_) hits /= 2;
  }

  void consider(std::size_t position) {
    // Its packet may have come between the two looks.
    if (std::find(busiest_.begin(), busiest_.end(), position) != busiest_.end()) return;
    if (busiest_.size() < capacity_) {
      busiest_.push_back(position);
    } else if (hits_[position] > hits_[busiest_.back()]) {
      busiest_.back() = position;
    }
    move_up(busiest_.size() - 1);
  }

  void move_up(std::size_t place) noexcept {
    for (; place != 0 && hits_[busiest_[place]] > hits_[busiest_[place - 1]]; --place) {
      std::swap(busiest_[place], busiest_[place - 1]);
    }
  }

  std::size_t capacity_ = settings().cached_lanes;
  std::vector<std::size_t> busiest_;  // positions, the busiest first
  std::vector<unsigned> hits_;        // by position
  unsigned all_hits_ = 0;
  Rotation rotation_;
};

const Registration cached("cached", construct<Cached>);

}  // namespace
}  // namespace isomer::polling
