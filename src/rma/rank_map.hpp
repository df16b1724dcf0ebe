// State for each rank that has been talked to, and for no other.
#pragma once

#include <unordered_map>

namespace isomer::rma {

/// Entries are never removed or moved. Asking for the same rank again costs one compare.
template <class T>
class RankMap {
 public:
  [[gnu::always_inline]] T& operator[](int rank) {
    if (rank != last_rank_) [[unlikely]] {
      look_up(rank);
    }
    return *last_;
  }

  auto begin() noexcept { return entries_.begin(); }
  auto end() noexcept { return entries_.end(); }

 private:
  [[gnu::noinline]] void look_up(int rank) {
    last_ = &entries_[rank];
    last_rank_ = rank;
  }

  int last_rank_ = -1;
  T* last_ = nullptr;
  std::unordered_map<int, T> entries_;
};

}  // namespace isomer::rma
