// The receiving side of short batches over TCP, which cross as UCX's tagged messages. UCX hands a
// short tagged message to the kernel by a plain `send`. An active message takes either `sendmsg`
// or a request of its own, and both are slower.
#pragma once

#include <ucp/api/ucp.h>

#include <array>
#include <functional>

#include "util/bytes.hpp"

namespace isomer::transport {

constexpr ucp_tag_t batch_tag = 0;

/// Beyond this, UCX uses `sendmsg` for a tagged message too.
constexpr std::size_t longest_tagged_batch = 2 * kibibyte;

/// Keeps a receive posted at all times, so that tagged batches and active messages are read in the
/// order in which they came. There are two, so that one is mostly posted again only at the next
/// poll, and not while the program waits for its message.
class TaggedReceives {
 public:
  /// `receive` outlives this.
  TaggedReceives(ucp_worker_h worker, const std::function<void(ConstBytes)>& receive);

  /// The worker has no connections left, and is not polled again.
  ~TaggedReceives();
  TaggedReceives(const TaggedReceives&) = delete;
  TaggedReceives& operator=(const TaggedReceives&) = delete;

  /// Comes before each poll of the worker. Says whether that has found a batch waiting.
  bool replenish() { return posted_ != slots_.size() && post_idle_slots(); }

 private:
  struct Slot {
    TaggedReceives* owner = nullptr;
    void* request = nullptr;  // is kept until the slot is posted again
    bool is_posted = false;
    alignas(8) std::array<std::byte, longest_tagged_batch> bytes{};
  };

  bool post_idle_slots();
  void post(Slot& slot);
  static void on_received(void* request, ucs_status_t status, const ucp_tag_recv_info_t* details,
                          void* slot);

  ucp_worker_h worker_;
  const std::function<void(ConstBytes)>& receive_;
  std::size_t posted_ = 0;
  bool may_post_ = true;  // false while posting, which may complete a receive, and at the end
  std::array<Slot, 2> slots_;
};

}  // namespace isomer::transport
