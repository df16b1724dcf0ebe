// A set of partitions, one bit each, that threads change without a lock.
#pragma once

#include <atomic>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace isomer::device::partitioned {

/// From `first` up to, but without, `end`.
struct Range {
  int count() const noexcept { return end - first; }

  int first;
  int end;
};

/// Adding and taking are sequentially consistent: see `Sender::is_cleared_`.
class PartitionSet {
 public:
  explicit PartitionSet(int partitions) : words_(word_of(partitions - 1) + 1) {}

  /// Adds them all. Or else it adds none, and gives one that was a member or is named twice.
  std::optional<int> add(std::span<const Range> ranges) noexcept;

  /// No other thread may be using the set.
  void clear() noexcept;

  /// Removes the members in and near `around`, and calls `visit(Range)` for each run of neighbours.
  /// Of threads that race for a member, one gets it.
  template <class Visit>
  void take_runs(Range around, Visit visit) {
    Range run{0, 0};
    for (std::size_t index = word_of(around.first); index <= word_of(around.end - 1); ++index) {
      std::uint64_t word = words_[index].load() != 0 ? words_[index].exchange(0) : 0;
      while (word != 0) {
        const int low = std::countr_zero(word);
        const int count = std::countr_one(word >> low);
        word &= ~bits(low, count);
        const int first = static_cast<int>(index) * word_bits + low;
        if (first != run.end) {
          if (run.count() != 0) visit(run);
          run.first = first;
        }
        run.end = first + count;
      }
    }
    if (run.count() != 0) visit(run);
  }

 private:
  static constexpr int word_bits = 64;

  static std::size_t word_of(int partition) noexcept {
    return static_cast<std::size_t>(partition / word_bits);
  }

  /// `count` is at least 1.
  static std::uint64_t bits(int low, int count) noexcept {
    return ~std::uint64_t{0} >> (word_bits - count) << low;
  }

  /// The bits for as much of the start of `range` as lies in one word.
  static std::uint64_t first_bits(Range range) noexcept;

  std::optional<int> add(Range range) noexcept;
  void remove(Range range) noexcept;

  std::vector<std::atomic<std::uint64_t>> words_;
};

}  // namespace isomer::device::partitioned
