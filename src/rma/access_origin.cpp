#include "rma/access_origin.hpp"

#include <utility>

#include "platform/copy.hpp"
#include "platform/races_excused.hpp"
#include "rma/channel.hpp"
#include "rma/message.hpp"

namespace isomer::rma {
namespace {

/// A target keeps the answers for which we have no room, so this bounds its memory.
constexpr std::size_t most_awaited_bytes = mebibyte;

std::size_t weight_of(const Destination& destination) noexcept {
  return max_header + destination.blocks.packed_size();
}

AccessOrigin* channel_origin = nullptr;

void handle_access(int sender, ConstBytes message) {
  ConstBytes data = message;
  if (take_header<AccessKind>(data) >= AccessKind::answer) {
    channel_origin->take_answer(sender, message);
  } else {
    serve_access(sender, message);
  }
}

}  // namespace

void AccessOrigin::poll() {
  if (transport_ == nullptr) {
    progress();
  } else {
    const BiasedLock::Guard guard(lock_);
    const RacesExcused for_all_threads;
    transport_->poll();
  }
}

bool AccessOrigin::try_send_letter(const Letter& letter) {
  const auto& [rank, topic, header, payload] = letter;
  if (transport_ == nullptr) return try_send(rank, topic, header, payload);
  return transport_->try_send(rank, topic, header, layout::Buffer::of(payload), 0, payload.size());
}

Ticket AccessOrigin::try_post(const Letter& letter) {
  return ticket_if(try_send_letter(letter), letter.rank);
}

Ticket AccessOrigin::try_post(const Letter& letter, int& loans) {
  const auto& [rank, topic, header, payload] = letter;
  return ticket_if(transport_ != nullptr ? transport_->try_lend(rank, topic, header, payload, loans)
                                         : try_lend(rank, topic, header, payload, loans),
                   rank);
}

Ticket AccessOrigin::ticket_if(bool sent, int rank) {
  if (!sent) return {};
  if (const Ticket by_inbox = last_ticket_on_node(rank)) return by_inbox;
  Target& target = targets_[rank];
  return {target.served, ++target.sent};
}

Ticket AccessOrigin::try_ask(const Letter& letter, const Destination& destination) {
  Target& target = targets_[letter.rank];
  if (target.awaited_bytes >= most_awaited_bytes || !try_send_letter(letter)) return {};
  target.last_asked = ++target.sent;
  target.awaited.push_back({target.sent, destination});
  target.awaited_bytes += weight_of(destination);
  return {target.served, target.sent};
}

bool AccessOrigin::try_confirm(int rank, const Ticket& ticket) {
  return targets_[rank].last_asked >= ticket.number() ||
         try_ask({rank, Topic::access, bytes_of(AccessKind::confirm)}, {});
}

void AccessOrigin::take_answer(int rank, ConstBytes message) {
  ConstBytes data = message;
  const bool is_refusal = take_header<AccessKind>(data) == AccessKind::refusal;
  Target& target = targets_[rank];
  if (target.awaited.empty() ||
      data.size() != (is_refusal ? 0 : target.awaited.front().destination.blocks.packed_size())) {
    fail("refused an answer of {} bytes from rank {}, which was not asked for it", data.size(),
         rank);
  }
  const auto [number, destination] = target.awaited.front();
  const Blocks& blocks = destination.blocks;
  if (blocks.count == 1 || is_refusal) {
    copy_bytes(destination.first, data);
  } else {
    const auto packed = static_cast<std::ptrdiff_t>(blocks.size);
    copy_strided(destination.first, data.data(),
                 {blocks.size, blocks.count, blocks.stride, packed});
  }
  target.awaited.pop_front();
  target.awaited_bytes -= weight_of(destination);
  // Release: pairs with `Ticket::is_served`.
  target.served.store(number, std::memory_order_release);
  if (destination.done != nullptr) destination.done->on_transferred();
}

void send_atomic(int rank, symmetric::Place place, const Atomic& atomic) {
  send(rank, Topic::access, bytes_of(AtomicAccess{AccessKind::atomic, place, atomic}));
}

void start_access() {
  channel_origin = new AccessOrigin;
  set_handler(Topic::access, handle_access);
}

void stop_access() noexcept { delete std::exchange(channel_origin, nullptr); }

AccessOrigin& shared_origin() noexcept { return *channel_origin; }

}  // namespace isomer::rma
