#include "transport/backlog.hpp"

#include <algorithm>
#include <utility>

namespace isomer::transport {
namespace {

/// For each queue, in one poll. Two ranks that send much to each other must also receive.
constexpr std::array most_steps_by_queue{1024, 64, 5, 64};

}  // namespace

Backlog::~Backlog() {
  for (auto& [key, lists] : peers_) {
    for (List& list : lists) {
      while (list.first != nullptr) std::exchange(list.first, list.first->next_)->abandon();
    }
  }
}

bool Backlog::is_queued(Address to, Queue queue) const noexcept {
  const auto peer = peers_.find(to.key());
  return peer != peers_.end() && peer->second[static_cast<std::size_t>(queue)].first != nullptr;
}

void Backlog::push(Address to, Queue queue, PendingSend& send) {
  List& list = peers_.find_or_add(to.key())[static_cast<std::size_t>(queue)];
  send.next_ = nullptr;
  (list.first == nullptr ? list.first : list.last->next_) = &send;
  list.last = &send;
  has_any_.store(true, std::memory_order_relaxed);
}

bool Backlog::work_off(List& list, int most_steps) {
  int steps = 0;
  for (; steps < most_steps && list.first != nullptr; ++steps) {
    // It is out of the list meanwhile, since its end may destroy it, or queue another.
    PendingSend& send = *std::exchange(list.first, list.first->next_);
    const PendingSend::Step step = send.try_step();
    if (step == PendingSend::Step::finished) continue;
    if (list.first == nullptr) list.last = &send;
    send.next_ = std::exchange(list.first, &send);
    if (step == PendingSend::Step::stalled) break;
  }
  return steps != 0;
}

[[gnu::noinline]] bool Backlog::work_off() {
  bool sent_any = false;
  for (auto next = peers_.begin(); next != peers_.end();) {
    const auto peer = next++;
    Lists& lists = peer->second;
    for (std::size_t queue = 0; queue < lists.size(); ++queue) {
      sent_any |= work_off(lists[queue], most_steps_by_queue[queue]);
    }
    if (std::ranges::none_of(lists, &List::first)) peers_.remove(peer);
  }
  has_any_.store(!peers_.empty(), std::memory_order_relaxed);
  return sent_any;
}

}  // namespace isomer::transport
