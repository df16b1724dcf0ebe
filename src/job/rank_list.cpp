#include "job/rank_list.hpp"

#include <algorithm>
#include <numeric>

namespace isomer {

RankList::RankList(const std::vector<int>& ranks) : size_(static_cast<int>(ranks.size())) {
  if (size_ > 0) first_ = ranks[0];
  if (size_ > 1) stride_ = ranks[1] - ranks[0];
  const auto breaks_stride = [this](int one, int next) { return next - one != stride_; };
  if (std::ranges::adjacent_find(ranks, breaks_stride) == ranks.end()) return;

  std::vector<int> by_rank(ranks.size());
  std::iota(by_rank.begin(), by_rank.end(), 0);
  std::ranges::sort(by_rank, {}, [&](int index) { return ranks[index]; });
  owner_ = std::make_shared<Listed>(Listed{ranks, std::move(by_rank)});
  listed_ = owner_->ranks.data();
}

RankList RankList::range(int first, int size, int stride) noexcept {
  RankList list;
  list.first_ = first;
  list.size_ = size;
  list.stride_ = size > 1 ? stride : 1;
  return list;
}

int RankList::find(int rank) const noexcept {
  if (rank < 0) return -1;
  if (is_range()) {
    const int index = (rank - first_) / stride_;
    return index >= 0 && index < size_ && (*this)[index] == rank ? index : -1;
  }
  const std::vector<int>& by_rank = owner_->by_rank;
  const auto found =
      std::ranges::lower_bound(by_rank, rank, {}, [this](int index) { return listed_[index]; });
  return found != by_rank.end() && listed_[*found] == rank ? *found : -1;
}

RankList RankList::select(const RankList& indices) const {
  if (is_range() && indices.is_range()) {
    return range((*this)[indices.first_], indices.size_, stride_ * indices.stride_);
  }
  std::vector<int> chosen = indices.expanded();
  for (int& entry : chosen) entry = (*this)[entry];
  return chosen;
}

RankList RankList::followed_by(const RankList& others) const {
  std::vector<int> both = expanded();
  std::ranges::copy(others, std::back_inserter(both));
  return both;
}

std::vector<int> RankList::expanded() const {
  std::vector<int> ranks(static_cast<std::size_t>(size_));
  std::ranges::copy(*this, ranks.begin());
  return ranks;
}

}  // namespace isomer
