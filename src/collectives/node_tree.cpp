#include "collectives/node_tree.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "model/tuning.hpp"

namespace isomer::collectives {
namespace {

constexpr std::size_t widest = model::widest_node_level;

/// What members must have in common to meet, from the nearest scope to the widest.
enum class Scope { l3_cache, numa_node, node };

std::pair<int, int> key_within(Scope scope, const CacheDomain& domain) noexcept {
  return {scope != Scope::node ? domain.numa_node : 0,
          scope == Scope::l3_cache ? domain.l3_cache : 0};
}

/// One level: those with the same key meet, in even groups. Gives each group's first member.
std::vector<int> add_level(NodeTree& tree, int own, const std::vector<int>& members, Scope scope,
                           std::span<const CacheDomain> domains) {
  std::map<std::pair<int, int>, std::vector<std::size_t>> by_key;  // indices into `members`
  for (std::size_t index = 0; index < members.size(); ++index)
    by_key[key_within(scope, domains[members[index]])].push_back(index);

  std::vector<int> winners;
  for (const auto& [key, alike] : by_key) {
    const std::size_t groups = (alike.size() + widest - 1) / widest;
    for (std::size_t group = 0; group < groups; ++group) {
      const std::size_t first = group * alike.size() / groups;
      const int winner = winners.emplace_back(members[alike[first]]);
      for (std::size_t next = first + 1; next < (group + 1) * alike.size() / groups; ++next) {
        const int child = members[alike[next]];
        if (winner == own) tree.children.push_back(child);
        if (child == own) tree.parent = winner;
        tree.keeps_order &= alike[next] == alike[next - 1] + 1;
      }
    }
  }
  std::ranges::sort(winners);
  return winners;
}

}  // namespace

NodeTree::NodeTree(std::span<const CacheDomain> domains, int own, bool is_oversubscribed)
    : top(domains.size()) {
  std::iota(top.begin(), top.end(), 0);
  if (is_oversubscribed) return;
  for (const Scope scope : {Scope::l3_cache, Scope::numa_node, Scope::node}) {
    for (std::size_t before = 0; top.size() > widest && top.size() != before;) {
      before = top.size();
      top = add_level(*this, own, top, scope, domains);  // at least two are left
    }
  }
  is_flat = top.size() == domains.size();
}

}  // namespace isomer::collectives
