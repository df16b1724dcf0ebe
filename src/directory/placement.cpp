#include "directory/placement.hpp"

#include <algorithm>
#include <numeric>

#include "directory/refusal.hpp"

namespace isomer::directory::detail {
namespace {

/// Keeps every address that is computed from a size far from overflowing.
constexpr std::size_t largest_allocation = std::size_t{1} << 56;

void check_homes(std::vector<int> homes, int ranks) {
  if (homes.empty()) refuse("the kind is on no rank");
  std::ranges::sort(homes);
  for (const int home : {homes.front(), homes.back()}) {
    if (home < 0 || home >= ranks) {
      refuse("the kind is on rank {}, but the directory has ranks 0 to {}", home, ranks - 1);
    }
  }
  const auto twice = std::ranges::adjacent_find(homes);
  if (twice != homes.end()) refuse("the kind names rank {} twice", *twice);
}

}  // namespace

Placement::Placement(const Kind& kind, std::size_t size, int ranks)
    : size_(size), piece_size_(kind.piece_size_), homes_(kind.ranks_) {
  if (size > largest_allocation) refuse("{} bytes are more than any allocation can have", size);
  if (piece_size_ == 0 || piece_size_ > largest_allocation) {
    refuse("a piece cannot have {} bytes", piece_size_);
  }
  if (!kind.is_subset_) {
    homes_.resize(static_cast<std::size_t>(ranks));
    std::iota(homes_.begin(), homes_.end(), 0);
  }
  check_homes(homes_, ranks);
  pieces_ = (size + piece_size_ - 1) / piece_size_;
  if (kind.order_ == Kind::Order::by_rule) {
    follow(kind.rule_);
  } else if (kind.order_ == Kind::Order::even || homes_.size() == 1) {
    divide_evenly();
  }
}

void Placement::follow(const Kind::Rule& rule) {
  if (!rule) refuse("the kind's rule is empty");
  std::vector<std::size_t> slots(homes_.size());
  for (std::size_t piece = 0; piece < pieces_; ++piece) {
    const int chosen = rule(piece, pieces_, static_cast<int>(homes_.size()));
    const auto index = static_cast<std::size_t>(chosen);
    if (index >= homes_.size()) {
      refuse("the rule gives piece {} the home {}, but there are homes 0 to {}", piece, chosen,
             homes_.size() - 1);
    }
    if (table_.empty() || table_.back().home != homes_[index]) {
      table_.push_back({piece, 0, homes_[index], slots[index]});
    }
    ++table_.back().count;
    ++slots[index];
  }
}

void Placement::divide_evenly() {
  for (std::size_t index = 0, first = 0; first < pieces_; first = table_.back().end(), ++index) {
    const std::size_t count = pieces_ / homes_.size() + (index < pieces_ % homes_.size() ? 1 : 0);
    table_.push_back({first, count, homes_[index], 0});
  }
}

std::size_t Placement::pieces_at(int rank) const noexcept {
  std::size_t count = 0;
  for (const Stretch& stretch : table_) count += stretch.home == rank ? stretch.count : 0;
  const auto index = static_cast<std::size_t>(std::ranges::find(homes_, rank) - homes_.begin());
  if (!table_.empty() || index == homes_.size()) return count;
  return (pieces_ + homes_.size() - 1 - index) / homes_.size();
}

std::uint64_t Placement::fingerprint() const noexcept {
  std::uint64_t mixed = 0;
  const auto mix = [&](std::uint64_t value) {
    mixed = (mixed ^ value ^ (mixed >> 29)) * 0x9E3779B97F4A7C15 + 1;
  };
  mix(size_);
  mix(piece_size_);
  for (const int home : homes_) mix(static_cast<std::uint64_t>(home));
  for (const Stretch& stretch : table_) {
    mix(stretch.count);
    mix(static_cast<std::uint64_t>(stretch.home));
  }
  return mixed;
}

Stretch Placement::stretch_from(std::size_t piece) const noexcept {
  if (table_.empty()) return {piece, 1, homes_[piece % homes_.size()], piece / homes_.size()};
  const Stretch& whole = *(std::ranges::upper_bound(table_, piece, {}, &Stretch::first) - 1);
  return {piece, whole.end() - piece, whole.home, whole.slot + (piece - whole.first)};
}

std::vector<Stretch> Placement::stretches(std::size_t begin, std::size_t end) const {
  std::vector<Stretch> found;
  const std::size_t end_piece = begin == end ? 0 : (end - 1) / piece_size_ + 1;
  for (std::size_t piece = begin / piece_size_; piece < end_piece; piece = found.back().end()) {
    Stretch stretch = stretch_from(piece);
    stretch.count = std::min(stretch.count, end_piece - piece);
    found.push_back(stretch);
  }
  return found;
}

}  // namespace isomer::directory::detail
