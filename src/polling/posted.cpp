// Prefers lanes whose next packet a posted receive is waiting for. The other packets stay in their
// lanes meanwhile, which spares them a copy if their receives are posted soon.
#include "polling/policy.hpp"
#include "polling/rotation.hpp"

namespace isomer::polling {
namespace {

class PostedFirst final : public Policy {
 public:
  explicit PostedFirst(Device& device) noexcept : device_(device) {}

 private:
  Lane* next(Lanes lanes) noexcept override {
    bool passed_over = false;
    Lane* const expected = among_expected_.next(lanes, [&](const Lane& lane) {
      passed_over = true;
      return device_.is_expected(lane);
    });
    return expected == nullptr && passed_over ? among_others_.next(lanes) : expected;
  }

  Device& device_;
  Rotation among_expected_;
  Rotation among_others_;
};

const Registration posted("posted", construct<PostedFirst>);

}  // namespace
}  // namespace isomer::polling
