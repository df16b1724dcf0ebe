// The origin's side of rma/requests.hpp: what one endpoint has asked of each target, and which
// replies it awaits.
#pragma once

#include <deque>

#include "rma/requests.hpp"
#include "transport/endpoint.hpp"
#include "util/sparse_map.hpp"

namespace isomer::rma {

/// Where the data of a reply goes.
struct Destination {
  void* first = nullptr;
  Blocks blocks{0};
  Callback* done = nullptr;
};

/// Callers hold the endpoint's lock. Each request gives the counter value that shows it carried
/// out, or an empty one if there is no room yet. Only requests to other nodes may be queued.
class Origin {
 public:
  explicit Origin(transport::Endpoint& endpoint);
  Origin(const Origin&) = delete;
  Origin& operator=(const Origin&) = delete;
  ~Origin() = default;

  /// A request that gets no reply.
  [[gnu::always_inline]] CounterValue try_post(
      const transport::ActiveMessage& request,
      transport::WhenFull when_full = transport::WhenFull::retry) {
    if (endpoint_.post(request, when_full) == transport::PostResult::retry) return {};
    const ProcessId process = request.to.process;
    if (processes::is_local(process)) return endpoint_.shm().when_handled(process);
    Sequence& sequence = sequences_[process];
    return {&sequence.confirmed, ++sequence.sent};
  }

  CounterValue try_ask(const transport::ActiveMessage& request, const Destination& destination,
                       transport::WhenFull when_full = transport::WhenFull::retry);

  /// For a target on another node: sees to it that a reply is on its way which confirms `request`.
  /// False if there is no room.
  bool try_confirm(ProcessId process, CounterValue request);

 private:
  struct ExpectedReply {
    std::uint64_t number;
    Destination destination;
  };

  /// Numbers the requests to one target.
  struct Sequence {
    std::uint64_t sent = 0;
    std::uint64_t last_asked = 0;
    Counter confirmed;
    std::deque<ExpectedReply> expected;
    std::size_t expected_bytes = 0;
  };

  void take_reply(ProcessId process, ConstBytes message);

  transport::Endpoint& endpoint_;
  SparseMap<Sequence> sequences_;
};

/// Made on first use. The caller holds that endpoint's lock.
Origin& origin_of(transport::Endpoint& endpoint);

/// For the runtime, once no reply can come.
void forget_origins() noexcept;

}  // namespace isomer::rma
