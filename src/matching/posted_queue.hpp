// Receives that wait for a message. The caller does the locking and owns the entries.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "matching/queue_table.hpp"
#include "util/bytes.hpp"

namespace isomer::matching {

/// The base of whatever is posted. Its key is its pattern.
struct Posted : Link {
  std::uint64_t sequence;
};

/// Messages mostly come in the order of their receives, so entries wait in one plain line for as
/// long as its first is the one that matches. Once it is not, the others move to a table, where
/// each pattern has a queue. An envelope fits at most four patterns, and of their oldest entries
/// the one with the lowest sequence number wins.
class PostedQueue {
 public:
  bool empty() const noexcept { return (address_of(first_) | size_) == 0; }

  [[gnu::always_inline]] void post(Posted& entry) {
    if (size_ != 0) return add_to_table(entry);
    entry.newer = nullptr;
    if (first_ == nullptr) {
      first_ = &entry;
    } else {
      entry.older = last_;
      last_->newer = &entry;
    }
    last_ = &entry;
  }

  /// The earliest entry that matches, or null.
  [[gnu::always_inline]] Posted* find(const Key& envelope) {
    if (is_for_first(envelope)) return first_;
    if (wild_ != 0) [[unlikely]] {
      return find_among_wildcards(envelope);
    }
    return static_cast<Posted*>(*table_.find(envelope));
  }

  /// Finds, and removes the entry if `is_used_up(entry)`.
  template <class IsUsedUp>
  [[gnu::always_inline]] Posted* take_if(const Key& envelope, IsUsedUp is_used_up) {
    if (is_for_first(envelope)) {
      Posted* const entry = first_;
      if (is_used_up(*entry)) remove_first(*entry);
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

  [[gnu::always_inline]] Posted* take(const Key& envelope) {
    return take_if(envelope, [](const Posted& /*entry*/) { return true; });
  }

  void remove(Posted& entry) noexcept;

  /// Every entry, in no order.
  std::vector<Posted*> list() const;

  /// The fast path of `take`, for a caller that hopes for one entry: the first in line wins every
  /// envelope that it matches. An entry that has moved to the table is never first.
  bool is_first(const Posted& entry) const noexcept { return first_ == &entry; }
  void remove_first(const Posted& first) noexcept { first_ = static_cast<Posted*>(first.newer); }

 private:
  /// If not, every other entry is in the table afterwards.
  [[gnu::always_inline]] bool is_for_first(const Key& envelope) {
    if (first_ == nullptr) return false;
    if (first_->key.matches(envelope)) return true;
    if (first_->newer != nullptr) [[unlikely]] {
      break_up_line();
    }
    return false;
  }

  [[gnu::always_inline]] void add_to_table(Posted& entry) {
    entry.sequence = next_sequence_++;
    ++size_;
    if (const Shape shape = entry.key.shape(); shape != exact) [[unlikely]] {
      ++wild_by_shape_[shape];
      ++wild_;
    }
    table_.append(entry);
  }

  void break_up_line();
  Posted* find_among_wildcards(const Key& envelope) noexcept;

  // The line is older than the table, and has more than one entry only while that is empty.
  Posted* first_ = nullptr;
  Link* last_ = nullptr;  // unless the line is empty
  QueueTable table_;
  std::uint64_t next_sequence_ = 0;
  std::size_t size_ = 0;  // of the table
  std::size_t wild_ = 0;
  std::array<std::size_t, shape_count> wild_by_shape_{};
};

}  // namespace isomer::matching
