// Messages that wait for a receive. The caller does the locking and owns the entries.
#pragma once

#include <array>

#include "matching/queue_table.hpp"

namespace isomer::matching {

/// The base of whatever has arrived.
struct Unexpected {
  std::array<Link, shape_count> links;  // by shape
  Unexpected* earlier;
  Unexpected* later;

  const Key& envelope() const noexcept { return links[exact].key; }
};

/// An entry is queued under each pattern that matches it, so any search is one look-up. A shape
/// is indexed only from its first search until the queue is next empty: programs pay for the
/// wildcards that they use.
class UnexpectedQueue {
 public:
  bool empty() const noexcept { return first_ == nullptr; }

  /// The earliest entry of all and the latest, or null.
  Unexpected* first() const noexcept { return first_; }
  Unexpected* last() const noexcept { return last_; }

  /// The earliest entry that matches, or null.
  [[gnu::always_inline]] Unexpected* find(const Key& pattern) {
    return empty() ? nullptr : search(pattern);
  }

  void add(Unexpected& entry, const Key& envelope);
  void remove(Unexpected& entry) noexcept;

 private:
  Unexpected* search(const Key& pattern);
  void index(Unexpected& entry, Shape shape);

  Unexpected* first_ = nullptr;
  Unexpected* last_ = nullptr;
  std::array<bool, shape_count> indexed_{};
  QueueTable table_;
};

}  // namespace isomer::matching
