// Receives that wait for a message. The caller does the locking and owns the entries.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "matching/queue_table.hpp"

namespace isomer::matching {

/// The base of whatever is posted. Its key is its pattern.
struct Posted : Link {
  std::uint64_t sequence;
};

/// Each pattern has a queue. An envelope fits at most four patterns, and of their oldest entries
/// the one with the lowest sequence number wins. An entry that finds no other stays out of those
/// queues: it is the oldest of all, and often the only one.
class PostedQueue {
 public:
  bool empty() const noexcept { return first_ == nullptr && size_ == 0; }

  [[gnu::always_inline]] void post(Posted& entry) {
    if (empty()) {
      first_ = &entry;
      return;
    }
    entry.sequence = next_sequence_++;
    ++size_;
    if (const Shape shape = entry.key.shape(); shape != exact) [[unlikely]] {
      ++wild_by_shape_[shape];
      ++wild_;
    }
    table_.append(entry);
  }

  /// The earliest entry that matches, or null.
  [[gnu::always_inline]] Posted* find(const Key& envelope) noexcept {
    if (first_ != nullptr && first_->key.matches(envelope)) return first_;
    if (wild_ != 0) [[unlikely]] {
      return find_among_wildcards(envelope);
    }
    return static_cast<Posted*>(*table_.find(envelope));
  }

  /// Finds, and removes the entry if `is_used_up(entry)`.
  template <class IsUsedUp>
  [[gnu::always_inline]] Posted* take_if(const Key& envelope, IsUsedUp is_used_up) noexcept {
    if (Posted* const entry = first_; entry != nullptr && entry->key.matches(envelope)) {
      if (is_used_up(*entry)) first_ = nullptr;
      return entry;
    }
    if (wild_ != 0) [[unlikely]] {
      Posted* const entry = find_among_wildcards(envelope);
      if (entry != nullptr && is_used_up(*entry)) remove(*entry);
      return entry;
    }
    const QueueTable::Place place = table_.find(envelope);
    auto* const entry = static_cast<Posted*>(*place);
    if (entry != nullptr && is_used_up(*entry)) {
      --size_;
      table_.take_oldest(place);
    }
    return entry;
  }

  [[gnu::always_inline]] Posted* take(const Key& envelope) noexcept {
    return take_if(envelope, [](const Posted& /*entry*/) { return true; });
  }

  void remove(Posted& entry) noexcept;

  /// The fast path of `take`, for a caller that knows which entry it hopes for.
  [[gnu::always_inline]] bool try_take(const Posted& entry, const Key& envelope) noexcept {
    if (first_ != &entry || !entry.key.matches(envelope)) return false;
    first_ = nullptr;
    return true;
  }

 private:
  Posted* find_among_wildcards(const Key& envelope) noexcept;

  Posted* first_ = nullptr;
  QueueTable table_;
  std::uint64_t next_sequence_ = 0;
  std::size_t size_ = 0;  // of the table
  std::size_t wild_ = 0;
  std::array<std::size_t, shape_count> wild_by_shape_{};
};

}  // namespace isomer::matching
