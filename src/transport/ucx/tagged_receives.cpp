#include "transport/ucx/tagged_receives.hpp"

#include <utility>

#include "progress/engine.hpp"
#include "transport/ucx/ucx_errors.hpp"

namespace isomer::transport {

TaggedReceives::TaggedReceives(ucp_worker_h worker, const std::function<void(ConstBytes)>& receive)
    : worker_(worker), receive_(receive) {
  for (Slot& slot : slots_) slot.owner = this;
  post_idle_slots();
}

TaggedReceives::~TaggedReceives() {
  may_post_ = false;
  for (const Slot& slot : slots_) {
    if (slot.request == nullptr) continue;
    if (slot.is_posted) ucp_request_cancel(worker_, slot.request);
    ucp_request_free(slot.request);
  }
}

bool TaggedReceives::post_idle_slots() {
  if (!std::exchange(may_post_, false)) return false;
  bool has_found_any = false;
  for (Slot& slot : slots_) {
    while (!slot.is_posted) {
      post(slot);
      has_found_any |= !slot.is_posted;
    }
  }
  may_post_ = true;
  return has_found_any;
}

void TaggedReceives::post(Slot& slot) {
  if (slot.request != nullptr) ucp_request_free(std::exchange(slot.request, nullptr));
  ucp_request_param_t how{};
  how.op_attr_mask = UCP_OP_ATTR_FIELD_CALLBACK | UCP_OP_ATTR_FIELD_USER_DATA |
                     UCP_OP_ATTR_FIELD_MEMORY_TYPE | UCP_OP_ATTR_FLAG_NO_IMM_CMPL;
  how.cb.recv = on_received;
  how.user_data = &slot;
  how.memory_type = UCS_MEMORY_TYPE_HOST;
  slot.is_posted = true;
  ++posted_;
  constexpr ucp_tag_t all_bits = ~ucp_tag_t{0};
  void* const request =
      ucp_tag_recv_nbx(worker_, slot.bytes.data(), slot.bytes.size(), batch_tag, all_bits, &how);
  if (UCS_PTR_IS_ERR(request)) check_ucx(UCS_PTR_STATUS(request), "receive from the network");
  slot.request = request;
}

/// A receive fails only for a stranger's long message, or with its connection, which the worker
/// reports.
void TaggedReceives::on_received(void* /*request*/, ucs_status_t status,
                                 const ucp_tag_recv_info_t* details, void* slot) {
  Slot& filled = *static_cast<Slot*>(slot);
  TaggedReceives& self = *filled.owner;
  to_completion([&] {
    if (status == UCS_OK) self.receive_({filled.bytes.data(), details->length});
    filled.is_posted = false;
    if (--self.posted_ == 0) self.post_idle_slots();
  });
}

}  // namespace isomer::transport
