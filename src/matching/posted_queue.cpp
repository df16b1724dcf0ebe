#include "matching/posted_queue.hpp"

#include <utility>

namespace isomer::matching {

void PostedQueue::remove(Posted& entry) noexcept {
  if (&entry == first_) return remove_first(entry);
  if (size_ == 0) {
    entry.older->newer = entry.newer;
    (entry.newer != nullptr ? entry.newer->older : last_) = entry.older;
    return;
  }
  table_.remove(entry);
  --size_;
  if (const Shape shape = entry.key.shape(); shape != exact) {
    --wild_by_shape_[shape];
    --wild_;
  }
}

std::vector<Posted*> PostedQueue::list() const {
  std::vector<Posted*> entries;
  for (Link* link = first_; link != nullptr; link = link->newer)
    entries.push_back(static_cast<Posted*>(link));
  table_.for_each([&](Link& link) { entries.push_back(&static_cast<Posted&>(link)); });
  return entries;
}

void PostedQueue::break_up_line() {
  Link* next = std::exchange(first_->newer, nullptr);
  last_ = first_;
  while (next != nullptr) add_to_table(static_cast<Posted&>(*std::exchange(next, next->newer)));
}

Posted* PostedQueue::find_among_wildcards(const Key& envelope) noexcept {
  Posted* earliest = nullptr;
  for (Shape shape = exact; shape < shape_count; ++shape) {
    if ((shape == exact ? size_ - wild_ : wild_by_shape_[shape]) == 0) continue;
    auto* const entry = static_cast<Posted*>(*table_.find(envelope.widened(shape)));
    if (entry != nullptr && (earliest == nullptr || entry->sequence < earliest->sequence)) {
      earliest = entry;
    }
  }
  return earliest;
}

}  // namespace isomer::matching
