#include "rma/origin.hpp"

#include <array>
#include <utility>

namespace isomer::rma {
namespace {

using transport::HandlerId;

/// A target keeps the replies for which we have no room, so this bounds its memory.
constexpr std::size_t most_expected_bytes = mebibyte;

std::size_t weight_of(const Destination& destination) noexcept {
  return transport::max_header + destination.blocks.packed_size();
}

std::array<Origin*, most_engines> origins{};  // by endpoint, and each guarded by that one's lock

}  // namespace

Origin::Origin(transport::Endpoint& endpoint) : endpoint_(endpoint) {
  endpoint.dispatcher().set_handler(HandlerId::rma_reply,
                                    [this](transport::Address sender, ConstBytes message) {
                                      take_reply(sender.process, message);
                                    });
}

CounterValue Origin::try_ask(const transport::ActiveMessage& request,
                             const Destination& destination, transport::WhenFull when_full) {
  Sequence& sequence = sequences_[request.to.process];
  if (sequence.expected_bytes >= most_expected_bytes ||
      endpoint_.post(request, when_full) == transport::PostResult::retry) {
    return {};
  }
  sequence.last_asked = ++sequence.sent;
  sequence.expected.push_back({sequence.sent, destination});
  sequence.expected_bytes += weight_of(destination);
  if (destination.done != nullptr) endpoint_.engine().count_callbacks(1);
  return {&sequence.confirmed, sequence.sent};
}

bool Origin::try_confirm(ProcessId process, CounterValue request) {
  return sequences_[process].last_asked >= request.value ||
         try_ask({{process}, HandlerId::rma_request, bytes_of(RequestKind::confirm)}, {});
}

void Origin::take_reply(ProcessId process, ConstBytes message) {
  const bool is_refusal = transport::take_header<ReplyKind>(message) == ReplyKind::refusal;
  Sequence& sequence = sequences_[process];
  if (sequence.expected.empty() ||
      message.size() !=
          (is_refusal ? 0 : sequence.expected.front().destination.blocks.packed_size())) {
    fail("refused an answer of {} bytes from rank {}, which was not asked for it", message.size(),
         process);
  }
  const auto [number, destination] = sequence.expected.front();
  const Blocks& blocks = destination.blocks;
  if (blocks.count == 1 || is_refusal) {
    copy_bytes(destination.first, message);
  } else {
    const auto packed = static_cast<std::ptrdiff_t>(blocks.size);
    copy_strided(destination.first, message.data(),
                 {blocks.size, blocks.count, blocks.stride, packed});
  }
  sequence.expected.pop_front();
  sequence.expected_bytes -= weight_of(destination);
  sequence.confirmed.set(number);
  if (destination.done == nullptr) return;
  endpoint_.engine().count_callbacks(-1);
  destination.done->on_complete();
}

Origin& origin_of(transport::Endpoint& endpoint) {
  Origin*& origin = origins.at(endpoint.index());
  if (origin == nullptr) origin = new Origin(endpoint);
  return *origin;
}

void forget_origins() noexcept {
  for (Origin*& origin : origins) delete std::exchange(origin, nullptr);
}

}  // namespace isomer::rma
