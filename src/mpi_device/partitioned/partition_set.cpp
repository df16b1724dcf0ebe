#include "mpi_device/partitioned/partition_set.hpp"

#include <algorithm>

namespace isomer::device::partitioned {

std::uint64_t PartitionSet::first_bits(Range range) noexcept {
  const int low = range.first % word_bits;
  return bits(low, std::min(range.count(), word_bits - low));
}

std::optional<int> PartitionSet::add(std::span<const Range> ranges) noexcept {
  for (std::size_t added = 0; added < ranges.size(); ++added) {
    if (const std::optional<int> member = add(ranges[added])) {
      for (const Range range : ranges.first(added)) remove(range);
      return member;
    }
  }
  return std::nullopt;
}

std::optional<int> PartitionSet::add(Range range) noexcept {
  for (Range rest = range; rest.count() != 0;) {
    const std::uint64_t wanted = first_bits(rest);
    std::atomic<std::uint64_t>& word = words_[word_of(rest.first)];
    if (const std::uint64_t members = word.fetch_or(wanted) & wanted; members != 0) {
      word.fetch_and(~wanted | members);
      remove({range.first, rest.first});
      return rest.first / word_bits * word_bits + std::countr_zero(members);
    }
    rest.first += std::popcount(wanted);
  }
  return std::nullopt;
}

void PartitionSet::remove(Range range) noexcept {
  while (range.count() != 0) {
    const std::uint64_t unwanted = first_bits(range);
    words_[word_of(range.first)].fetch_and(~unwanted);
    range.first += std::popcount(unwanted);
  }
}

void PartitionSet::clear() noexcept {
  // Relaxed: the next thread to use the set synchronises with this one first.
  for (std::atomic<std::uint64_t>& word : words_) word.store(0, std::memory_order_relaxed);
}

}  // namespace isomer::device::partitioned
