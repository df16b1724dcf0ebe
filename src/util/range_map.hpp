// A value for each of some ranges of numbers, such as the bytes of a window.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>

namespace isomer {

/// A range runs from `begin` up to but excluding `end`, and is not empty. Ranges never overlap, and
/// those that touch and have equal values are one.
template <class Value>
class RangeMap {
 public:
  std::size_t size() const noexcept { return ranges_.size(); }

  /// Calls `visit(begin, end, value)` for the parts of ranges that lie within those bounds, in
  /// order.
  template <class Visit>
  void for_each_within(std::uint64_t begin, std::uint64_t end, Visit visit) const {
    for (auto next = ranges_.upper_bound(begin); next != ranges_.end() && next->second.begin < end;
         ++next) {
      visit(std::max(begin, next->second.begin), std::min(end, next->first), next->second.value);
    }
  }

  /// Replaces whatever those numbers had.
  void assign(std::uint64_t begin, std::uint64_t end, const Value& value) {
    split_at(begin);
    split_at(end);
    auto next = ranges_.erase(ranges_.upper_bound(begin), ranges_.upper_bound(end));
    if (next != ranges_.begin()) {
      const auto before = std::prev(next);
      if (before->first == begin && before->second.value == value) {
        begin = before->second.begin;
        ranges_.erase(before);
      }
    }
    if (next != ranges_.end() && next->second.begin == end && next->second.value == value) {
      next->second.begin = begin;
    } else {
      ranges_.emplace_hint(next, end, Entry{begin, value});
    }
  }

 private:
  struct Entry {
    std::uint64_t begin;
    Value value;
  };

  void split_at(std::uint64_t point) {
    const auto around = ranges_.upper_bound(point);
    if (around == ranges_.end() || around->second.begin >= point) return;
    ranges_.emplace_hint(around, point, around->second);
    around->second.begin = point;
  }

  std::map<std::uint64_t, Entry> ranges_;  // by end
};

}  // namespace isomer
