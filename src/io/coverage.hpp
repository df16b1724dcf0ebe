// Which bytes of an aggregator's buffer have been filled. Counting them would not do: ranks may
// write the same bytes, and leave as many others alone.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace isomer::io {

class Coverage {
 public:
  /// None of `size` bytes is covered.
  void reset(std::size_t size) { words_.assign(size / bits + 1, 0); }

  [[gnu::always_inline]] void cover(std::size_t start, std::size_t size) noexcept {
    const std::size_t end = start + size;
    std::uint64_t mask = all << start % bits;
    for (std::size_t word = start / bits; word < end / bits; ++word, mask = all)
      words_[word] |= mask;
    words_[end / bits] |= mask & ~(all << end % bits);
  }

  /// Calls `visit(start, size)` for each stretch that is covered.
  template <class Visit>
  void for_each_stretch(Visit visit) const {
    for (std::size_t start = find(0, 0); start < bits * words_.size();) {
      const std::size_t end = find(start, all);
      visit(start, end - start);
      start = find(end, 0);
    }
  }

 private:
  static constexpr std::size_t bits = 64;
  static constexpr std::uint64_t all = UINT64_MAX;

  /// The first bit from `start` on that differs from those of `usual`. The last is never covered.
  std::size_t find(std::size_t start, std::uint64_t usual) const noexcept {
    std::uint64_t mask = all << start % bits;
    for (std::size_t word = start / bits; word < words_.size(); ++word, mask = all) {
      if (const std::uint64_t others = (words_[word] ^ usual) & mask; others != 0)
        return word * bits + static_cast<std::size_t>(std::countr_zero(others));
    }
    return bits * words_.size();
  }

  std::vector<std::uint64_t> words_;
};

}  // namespace isomer::io
