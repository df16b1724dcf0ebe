#include "mpi_device/unexpected.hpp"

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "checks/enabled.hpp"
#include "diagnostics/events.hpp"
#include "matching/context_facts.hpp"
#include "mpi_device/arrival.hpp"
#include "mpi_device/cancellation.hpp"
#include "util/error.hpp"
#include "util/object_pool.hpp"

namespace isomer::device {
namespace {

/// A dropped message whose sender may yet cancel it.
struct Refused {
  ProcessId sender;
  Packet packet;
  std::uint64_t name;
};

struct Store {
  ObjectPool<Message, 64> pool;  // few, or an all-to-all would leave one behind for every rank
  std::size_t budget = 0;
  std::size_t bytes = 0;
  std::set<int> told_over_budget;
  bool refusing = false;
  std::vector<Refused> refused;
  std::size_t warnings = 0;
};
Immortal<Store> store;

void charge(ProcessId sender, std::size_t size) {
  store->bytes += size;
  if (store->bytes > store->budget && store->told_over_budget.insert(sender).second) {
    post_control(sender, Packet::Kind::over_budget);
    events::raise(events::Type::budget_exceeded, sender, store->bytes);
  }
}

/// Senders go eagerly again only at half of the budget, so that they are not told at every message.
void refund(std::size_t size) {
  store->bytes -= size;
  if (store->told_over_budget.empty() || store->bytes > store->budget / 2) return;
  for (const ProcessId sender : std::exchange(store->told_over_budget, {})) {
    post_control(sender, Packet::Kind::under_budget);
  }
}

/// Without checks, only of the first message whose sender waits.
void warn_of_unreceived(ProcessId sender, const Packet& packet) {
  constexpr std::size_t most_named = 10;
  const Key& envelope = packet.envelope;
  std::string message = fmt::format("a message from rank {} with tag {}", sender, envelope.tag);
  if (!checks::enabled) {
    if (packet.kind == Packet::Kind::eager || store->warnings++ != 0) return;
  } else if (const std::size_t earlier = store->warnings++; earlier < most_named) {
    if (traffic_of(envelope.context) != Traffic::program)
      message = fmt::format("rank {}'s step of a collective", sender);
    message += " on " + facts_of_context(envelope.context).name;
  } else {
    if (earlier == most_named) report("MPI_Finalize", "more messages were never received");
    return;
  }
  report("MPI_Finalize", message + " was never received");
}

void drop(ProcessId sender, const Packet& packet, ConstBytes payload) {
  if (packet.kind == Packet::Kind::eager) return warn_of_unreceived(sender, packet);
  const std::uint64_t name = name_of_waiting(packet, payload);
  store->refused.push_back({sender, packet, name});
  post_control(sender, Packet::Kind::discarded, name);
}

}  // namespace

constinit Counter unexpected_arrivals;

Match Message::match() const noexcept {
  const bool is_long = packet.kind == Packet::Kind::rendezvous;
  return {packet.envelope.source, packet.envelope.tag,
          is_long ? rma::size_offered(payload()) : size};
}

void free_message(Message& message) {
  if (message.large) refund(message.size);
  message.~Message();
  store->pool.give_back(&message);
}

void start_unexpected(std::size_t budget) noexcept {
  store->budget = budget;
  store->refusing = false;
}

void stop_unexpected() noexcept {
  store->told_over_budget.clear();  // nobody is left to tell
  while (auto* const message = static_cast<Message*>(state->unexpected.first())) {
    state->unexpected.remove(*message);
    free_message(*message);
  }
  store->pool.clear();
  store->refused.clear();
}

void keep_unexpected(ProcessId sender, const Packet& packet, ConstBytes payload) {
  if (store->refusing && !outlives_mpi(packet.envelope)) return drop(sender, packet, payload);
  Message& message = *new (store->pool.take()) Message;
  message.sender = sender;
  message.size = static_cast<std::uint32_t>(payload.size());
  message.packet = packet;
  if (payload.size() > inline_limit) {
    message.large.reset(new std::byte[payload.size()]);
    charge(sender, payload.size());
  }
  copy_bytes(message.large ? message.large.get() : message.inline_payload.data(), payload);
  state->unexpected.add(message, packet.envelope);
  unexpected_arrivals.increment();
}

void deliver_unexpected(Receive& receive, Message& message) {
  to_completion([&] {
    deliver(receive, message.sender, message.packet, message.payload());
    free_message(message);
  });
}

void discard_unexpected(ProcessId sender, const Key& envelope, std::uint64_t name) {
  for (auto* entry = state->unexpected.find(envelope); entry != nullptr; entry = entry->later) {
    auto& message = static_cast<Message&>(*entry);
    if (message.sender != sender || message.packet.kind == Packet::Kind::eager ||
        name_of_waiting(message.packet, message.payload()) != name)
      continue;
    state->unexpected.remove(message);
    free_message(message);
    return post_control(sender, Packet::Kind::discarded, name);
  }
  const auto refused = std::ranges::find_if(store->refused, [&](const Refused& one) {
    return one.sender == sender && one.name == name && one.packet.envelope == envelope;
  });
  if (refused != store->refused.end()) store->refused.erase(refused);
}

void warn_of_refused() {
  for (const Refused& one : std::exchange(store->refused, {}))
    warn_of_unreceived(one.sender, one.packet);
}

void refuse_unexpected() {
  store->refusing = true;
  std::vector<Message*> kept;
  while (auto* const message = static_cast<Message*>(state->unexpected.first())) {
    state->unexpected.remove(*message);
    if (outlives_mpi(message->packet.envelope)) {
      kept.push_back(message);
      continue;
    }
    drop(message->sender, message->packet, message->payload());
    free_message(*message);
  }
  for (Message* const message : kept) state->unexpected.add(*message, message->packet.envelope);
}

void accept_unexpected() noexcept { store->refusing = false; }

void drop_unexpected_from(ProcessId sender) {
  store->told_over_budget.erase(sender);
  for (matching::Unexpected* next = state->unexpected.first(); next != nullptr;) {
    auto& message = static_cast<Message&>(*std::exchange(next, next->later));
    if (message.sender != sender) continue;
    state->unexpected.remove(message);
    free_message(message);
  }
}

std::size_t unexpected_bytes() noexcept { return store->bytes; }

}  // namespace isomer::device
