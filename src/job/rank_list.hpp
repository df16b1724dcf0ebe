// An ordered set of ranks, or of process ids. One that is a range takes constant memory, and copies
// of any other share theirs.
#pragma once

#include <cstddef>
#include <iterator>
#include <memory>
#include <vector>

namespace isomer {

class RankList {
 public:
  class Iterator;

  RankList() = default;

  /// The ranks are all different, and not negative.
  RankList(const std::vector<int>& ranks);
  static RankList range(int first, int size, int stride = 1) noexcept;

  int size() const noexcept { return size_; }
  bool empty() const noexcept { return size_ == 0; }
  bool is_range() const noexcept { return listed_ == nullptr; }

  [[gnu::always_inline]] int operator[](int index) const noexcept {
    return is_range() ? first_ + index * stride_ : listed_[index];
  }
  int front() const noexcept { return (*this)[0]; }

  /// The index of `rank`, or -1. It takes at most logarithmic time.
  int find(int rank) const noexcept;
  bool contains(int rank) const noexcept { return find(rank) >= 0; }

  /// The entries at `indices`, in that order.
  RankList select(const RankList& indices) const;

  RankList followed_by(const RankList& others) const;

  std::vector<int> expanded() const;
  Iterator begin() const noexcept;
  Iterator end() const noexcept;

 private:
  struct Listed {
    std::vector<int> ranks;
    std::vector<int> by_rank;  // indices into those
  };

  const int* listed_ = nullptr;
  int first_ = 0;
  int stride_ = 1;
  int size_ = 0;
  std::shared_ptr<const Listed> owner_;
};

class RankList::Iterator {
 public:
  using value_type = int;
  using difference_type = std::ptrdiff_t;
  using iterator_category = std::input_iterator_tag;
  using iterator_concept = std::forward_iterator_tag;

  Iterator() = default;
  Iterator(const RankList& list, int index) noexcept : list_(&list), index_(index) {}

  int operator*() const noexcept { return (*list_)[index_]; }
  Iterator& operator++() noexcept {
    ++index_;
    return *this;
  }
  Iterator operator++(int) noexcept { return {*list_, index_++}; }  // NOLINT(cert-dcl21-cpp)
  bool operator==(const Iterator&) const = default;

 private:
  const RankList* list_ = nullptr;
  int index_ = 0;
};

inline RankList::Iterator RankList::begin() const noexcept { return {*this, 0}; }
inline RankList::Iterator RankList::end() const noexcept { return {*this, size_}; }

}  // namespace isomer
