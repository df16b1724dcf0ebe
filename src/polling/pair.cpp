// Looks only at the other rank's lane, in a job of two.
#include "polling/policy.hpp"
#include "util/error.hpp"

namespace isomer::polling {
namespace {

class Pair final : public Policy {
 public:
  explicit Pair(const Device& device) {
    if (device.ranks() <= 2) return;
    fail("ISOMER_POLLING is 'pair', which listens to only one other rank, but the job has {} ranks",
         device.ranks());
  }

 private:
  Lane* next(Lanes lanes) noexcept override {
    return !lanes.empty() && lanes.front()->has_packet() ? lanes.front() : nullptr;
  }
};

const Registration pair("pair", construct<Pair>);

}  // namespace
}  // namespace isomer::polling
