#include "collectives/topology.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace isomer::collectives {
namespace {

std::vector<CacheDomain> domains_of(const RankList& local, const Topology::DomainOf& domain_of,
                                    bool is_oversubscribed) {
  std::vector<CacheDomain> domains(static_cast<std::size_t>(local.size()));
  if (local.size() > model::widest_node_level && !is_oversubscribed)
    std::ranges::transform(local, domains.begin(), domain_of);
  return domains;
}

}  // namespace

Hierarchy::Hierarchy(const RankList& processes, const std::function<int(ProcessId)>& node_of) {
  const int first_node = node_of(processes.front());
  if (std::ranges::all_of(processes,
                          [&](ProcessId member) { return node_of(member) == first_node; })) {
    nodes_ = {RankList::range(0, processes.size())};
    members_before_ = {0, processes.size()};
    leaders_ = RankList::range(processes.front(), 1);
    most_on_a_node_ = processes.size();
    return;
  }
  members_before_ = {0};
  std::unordered_map<int, int> numbers;
  std::vector<int> node_of_each;
  std::vector<std::vector<int>> members;
  for (int member = 0; member < processes.size(); ++member) {
    const auto [entry, is_new] =
        numbers.try_emplace(node_of(processes[member]), std::ssize(members));
    if (is_new) members.emplace_back();
    members[entry->second].push_back(member);
    node_of_each.push_back(entry->second);
  }
  map_ = NodeMap(node_of_each);
  is_in_blocks_ = map_.is_in_blocks();
  leaders_ = processes.select(map_.leaders());
  nodes_.assign(members.begin(), members.end());
  for (const RankList& node : nodes_) {
    members_before_.push_back(members_before_.back() + node.size());
    most_on_a_node_ = std::max(most_on_a_node_, node.size());
  }
}

Topology::Topology(RankList processes, int own, std::shared_ptr<const Hierarchy> hierarchy,
                   const DomainOf& domain_of, Basis basis)
    : processes_(std::move(processes)),
      own_(own),
      hierarchy_(std::move(hierarchy)),
      own_node_(hierarchy_->node_of(own)),
      local_(processes_.select(hierarchy_->members_on(own_node_))),
      own_position_(hierarchy_->members_on(own_node_).find(own)),
      basis_(basis),
      tree_(domains_of(local_, domain_of, is_oversubscribed()), own_position_,
            is_oversubscribed()) {
  tree_.longest_whole_reduction = basis.tuning->longest_whole_reduction;
}

Peers Topology::leaders(int root) const noexcept {
  return {&nodes().leaders(), own_node_, nodes().node_of(root), processes_[root]};
}

int Topology::leader_position(int root) const noexcept {
  return std::max(nodes().members_on(own_node_).find(root), 0);
}

model::Decision Topology::choose(model::Collective collective, std::size_t size,
                                 bool commutative) const {
  model::Problem problem{size, this->size(), nodes().node_count(), nodes().most_on_a_node(),
                         commutative};
  if (!commutative && !nodes().is_in_blocks()) {  // two levels would change the terms' order
    problem.nodes = problem.ranks;
    problem.ranks_on_fullest_node = 1;
  }
  std::optional<LastChoice>& last = last_choices_[static_cast<std::size_t>(collective)];
  if (!last || last->problem != problem)
    last = {problem, model::choose_algorithm(collective, problem, *basis_.tuning, *basis_.forced)};
  return last->choice;
}

}  // namespace isomer::collectives
