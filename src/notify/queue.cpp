#include "notify/queue.hpp"

#include <vector>

#include "diagnostics/call_site.hpp"
#include "rma/exposure.hpp"
#include "transport/active_message.hpp"
#include "util/object_pool.hpp"

namespace isomer::notify {
namespace {

/// By number. Never destroyed by `exit`, during which peers are still served.
std::vector<NotificationQueue*>& queues = *new std::vector<NotificationQueue*>;

/// Over a network, notifications come by the batch and mostly before they are expected.
ObjectPool<matching::Unexpected, 512> early_ones;

}  // namespace

void Expectation::describe(ProcessId process, Awaited& awaited) const {
  awaited.what = key.tag == matching::any_tag ? "a notification with any tag"
                                              : fmt::format("a notification with tag {}", key.tag);
  if (key.source != matching::any_source) awaited.ranks = {process};
}

NotificationQueue::NotificationQueue(std::uint32_t number, Bytes memory)
    : number_(static_cast<std::uint16_t>(number)), memory_(memory) {
  if (number >= queues.size()) queues.resize(number + 1);
  queues[number] = this;
  transport::set_handler(
      transport::HandlerId::notification,
      [](transport::Address sender, ConstBytes message) { handle(sender.process, message); });
}

NotificationQueue::~NotificationQueue() {
  queues[number_] = nullptr;
  while (matching::Unexpected* const unread = unexpected_.first()) {
    unexpected_.remove(*unread);
    early_ones.give_back(unread);
  }
  early_ones.clear();
}

void NotificationQueue::expect_after_search(Expectation& expectation) {
  for (matching::Key taken{}; expectation.missing != 0 && try_take(expectation.key, taken);) {
    expectation.last = taken.label();
    --expectation.missing;
  }
  if (expectation.missing == 0) return expectation.done->on_complete();
  expected_.post(expectation);
}

bool NotificationQueue::try_take(const matching::Key& pattern, matching::Key& taken) {
  matching::Unexpected* const found = unexpected_.find(pattern);
  if (found == nullptr) return false;
  taken = found->envelope();
  unexpected_.remove(*found);
  early_ones.give_back(found);
  return true;
}

void NotificationQueue::warn_of_unmatched(const RankList* senders) {
  constexpr std::size_t most_named = 10;
  if (unexpected_.empty()) return;
  std::string call = current_call().name;
  if (call.empty()) call = "exit";  // which finalizes OpenSHMEM
  std::size_t count = 0;
  for (matching::Key key{}; try_take({0, matching::any_source, matching::any_tag}, key);) {
    if (++count > most_named) continue;
    report(call, fmt::format("a notification from rank {} with tag {} was never matched",
                             senders != nullptr ? (*senders)[key.source] : key.source, key.tag));
  }
  if (count > most_named)
    report(call, fmt::format("{} more notifications were never matched", count - most_named));
}

[[gnu::always_inline]] inline void NotificationQueue::arrive(const matching::Key& key) {
  auto* const expectation =
      static_cast<Expectation*>(expected_.take_if(key, [](matching::Posted& entry) {
        return --static_cast<Expectation&>(entry).missing == 0;
      }));
  if (expectation == nullptr)
    return unexpected_.add(*new (early_ones.take()) matching::Unexpected, key);
  expectation->last = key.label();
  if (expectation->missing == 0) expectation->done->on_complete();
}

void NotificationQueue::handle(ProcessId sender, ConstBytes message) {
  const auto header = transport::take_header<NotificationHeader>(message);
  const matching::Key key = header.key();
  if (key.shape() != matching::exact) [[unlikely]] {
    fail("refused a notification with a wildcard from rank {}", sender);
  }
  const std::size_t number = header.recipient().queue;
  NotificationQueue* const queue = number < queues.size() ? queues[number] : nullptr;
  if (const symmetric::Place place = header.place(); !message.empty()) {
    std::byte* const start =
        queue != nullptr && queue->owns(place, message.size())
            ? &queue->memory_[place.offset]
            : rma::reach_for(sender, place, message.size(), symmetric::Access::write);
    if (start == nullptr) return;
    copy_bytes(start, message);
  }
  if (queue != nullptr) queue->arrive(key);
}

}  // namespace isomer::notify
