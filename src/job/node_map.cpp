#include "job/node_map.hpp"

#include <algorithm>
#include <functional>

#include "platform/copy.hpp"

namespace isomer {

NodeMap::NodeMap(std::span<const int> node_of_each) {
  const auto end_of_first_run = std::ranges::find_if(node_of_each, std::identity());
  const auto second_turn = std::find(end_of_first_run, node_of_each.end(), 0);
  if (second_turn != node_of_each.end() &&
      std::equal(second_turn, node_of_each.end(), node_of_each.begin())) {
    period_ = static_cast<int>(second_turn - node_of_each.begin());
    node_of_each = node_of_each.first(static_cast<std::size_t>(period_));
  }
  for (int rank = 0; const int node : node_of_each) {
    if (node != runs_.back().node) runs_.push_back({rank, node});
    ++rank;
  }
}

std::vector<std::byte> NodeMap::encode() const {
  const ConstBytes runs = std::as_bytes(std::span(runs_));
  std::vector<std::byte> bytes(sizeof period_ + runs.size());
  copy_bytes(bytes.data(), bytes_of(period_));
  copy_bytes(bytes.data() + sizeof period_, runs);
  return bytes;
}

NodeMap NodeMap::decode(ConstBytes bytes) {
  NodeMap map;
  map.period_ = load_unaligned<int>(bytes.data());
  map.runs_.resize((bytes.size() - sizeof(int)) / sizeof(Run));
  copy_bytes(map.runs_.data(), bytes.subspan(sizeof(int)));
  return map;
}

int NodeMap::node_of(int rank) const noexcept {
  if (period_ != 0) rank %= period_;
  return std::prev(std::ranges::upper_bound(runs_, rank, {}, &Run::first))->node;
}

std::vector<int> NodeMap::leaders() const {
  std::vector<int> lowest;
  for (const Run& run : runs_) {
    if (run.node == std::ssize(lowest)) lowest.push_back(run.first);
  }
  return lowest;
}

bool NodeMap::is_in_blocks() const noexcept {
  return period_ == 0 && std::ranges::is_sorted(runs_, {}, &Run::node);
}

}  // namespace isomer
