// Where a group's members lie. Collectives go in two levels: within each node, and among one
// *leader* from each. Members are named by their indices in the group.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "collectives/node_tree.hpp"
#include "job/node_map.hpp"
#include "job/processes.hpp"
#include "job/rank_list.hpp"
#include "model/algorithms.hpp"

namespace isomer::collectives {

/// Those who run an algorithm together, by their positions.
struct Peers {
  int size() const noexcept { return processes->size(); }

  ProcessId operator[](int position) const noexcept {
    return position == stand_in_position ? stand_in : (*processes)[position];
  }

  /// Positions go round in a circle. `distance` is more than `-size()`.
  int position_after(int position, long distance) const noexcept {
    return static_cast<int>((position + distance + size()) % size());
  }
  ProcessId after(int position, long distance) const noexcept {
    return (*this)[position_after(position, distance)];
  }

  const RankList* processes;
  int own;

  /// A root takes the place of its node's leader.
  int stand_in_position = -1;
  ProcessId stand_in = 0;
};

/// The same for every member. Nodes are numbered in the order of their first members, who lead
/// them.
class Hierarchy {
 public:
  /// `node_of` may give any numbers.
  Hierarchy(const RankList& processes, const std::function<int(ProcessId)>& node_of);

  int node_count() const noexcept { return static_cast<int>(nodes_.size()); }
  int node_of(int member) const noexcept { return map_.node_of(member); }
  const RankList& members_on(int node) const noexcept { return nodes_[node]; }

  /// Of the nodes with lower numbers. `node` may be one past the last.
  int members_before(int node) const noexcept { return members_before_[node]; }

  int most_on_a_node() const noexcept { return most_on_a_node_; }
  const RankList& leaders() const noexcept { return leaders_; }

  /// Whether each node's members follow each other, so that two levels keep terms in order.
  bool is_in_blocks() const noexcept { return is_in_blocks_; }

 private:
  NodeMap map_;
  std::vector<RankList> nodes_;
  std::vector<int> members_before_;
  RankList leaders_;  // processes
  int most_on_a_node_ = 0;
  bool is_in_blocks_ = true;
};

/// As one member sees it.
class Topology {
 public:
  using DomainOf = std::function<CacheDomain(ProcessId)>;

  /// What its choices rest on. Members that differed in it would take different steps.
  struct Basis {
    bool is_oversubscribed;
    const model::Tuning* tuning = &model::tuning();
    const model::ForcedAlgorithms* forced = &model::forced_algorithms;
  };

  /// `domain_of` is asked only about this node's processes, and only if they need a tree.
  Topology(RankList processes, int own, std::shared_ptr<const Hierarchy> hierarchy,
           const DomainOf& domain_of, Basis basis);
  Topology(const Topology&) = delete;
  Topology& operator=(const Topology&) = delete;
  ~Topology() = default;

  int size() const noexcept { return processes_.size(); }
  int own() const noexcept { return own_; }
  int own_node() const noexcept { return own_node_; }
  const Hierarchy& nodes() const noexcept { return *hierarchy_; }
  bool spans_nodes() const noexcept { return hierarchy_->node_count() > 1; }
  bool is_oversubscribed() const noexcept { return basis_.is_oversubscribed; }
  const NodeTree& tree() const noexcept { return tree_; }

  Peers all() const noexcept { return {&processes_, own_}; }
  Peers local() const noexcept { return {&local_, own_position_}; }

  /// With `root` for the leader of its node.
  Peers leaders(int root = 0) const noexcept;

  /// The position of this node's leader among `local()`, likewise.
  int leader_position(int root = 0) const noexcept;
  bool is_leader(int root = 0) const noexcept { return leader_position(root) == own_position_; }

  /// The model's choice. Only one thread at a time asks.
  model::Decision choose(model::Collective collective, std::size_t size,
                         bool commutative = true) const;

 private:
  struct LastChoice {
    model::Problem problem;
    model::Decision choice;
  };

  RankList processes_;
  int own_;
  std::shared_ptr<const Hierarchy> hierarchy_;
  int own_node_;
  RankList local_;  // processes
  int own_position_;
  Basis basis_;
  NodeTree tree_;
  mutable std::array<std::optional<LastChoice>, model::collective_names.size()> last_choices_;
};

}  // namespace isomer::collectives
