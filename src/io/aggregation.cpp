#include "io/aggregation.hpp"

#include <algorithm>

namespace isomer::io {
namespace {

/// One core cannot fill a node's link, and many would contend for the file system's locks.
constexpr std::size_t usual_on_a_node = 4;

/// A node's are spread over its members, and so over its caches.
std::vector<int> choose_aggregators(const collectives::Hierarchy& nodes, std::size_t wanted) {
  const auto node_count = static_cast<std::size_t>(nodes.node_count());
  const auto on_each = static_cast<int>(
      std::min<std::size_t>(wanted != 0 ? (wanted - 1) / node_count + 1 : usual_on_a_node,
                            static_cast<std::size_t>(nodes.most_on_a_node())));
  std::vector<int> chosen;
  for (int level = 0; level < on_each; ++level) {
    for (int node = 0; node < nodes.node_count(); ++node) {
      const RankList& members = nodes.members_on(node);
      const int here = std::min(on_each, members.size());
      if (level < here) chosen.push_back(members[level * members.size() / here]);
    }
  }
  if (wanted != 0 && wanted < chosen.size()) chosen.resize(wanted);
  return chosen;
}

}  // namespace

Aggregation::Aggregation(const collectives::Topology& topology, std::size_t wanted,
                         std::size_t domain_size)
    : domain_size_(domain_size), members_(choose_aggregators(topology.nodes(), wanted)) {
  const auto own = std::ranges::find(members_, topology.own());
  if (own == members_.end()) return;
  own_turn_ = static_cast<int>(own - members_.begin());
  try {
    buffers_ = arena::Block(2 * domain_size, arena::Contents::any);
  } catch (const Error&) {  // every rank then moves its own bytes
  }
}

std::size_t Aggregation::count_for(const collectives::Topology& topology, std::size_t wanted) {
  return choose_aggregators(topology.nodes(), wanted).size();
}

}  // namespace isomer::io
