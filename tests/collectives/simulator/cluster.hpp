// An imagined cluster, on which one process builds every rank's schedule.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "collectives/collectives.hpp"
#include "collectives/node_cells.hpp"

namespace isomer::collectives::simulator {

/// How a node's steps go: as in a blocking call, the same with every buffer mapped, or as in any
/// other.
enum class NodeSteps { cells, cells_and_mapped_buffers, messages };

/// Adds the steps of the rank `call.topology.own()`.
using AddSteps = std::function<void(const Call& call)>;

class Cluster {
 public:
  /// Each node has L3 caches of 8 cores, two to a NUMA node. Its ranks fill the cores in order, or
  /// if they are `scattered` take turns at the caches.
  explicit Cluster(const std::vector<int>& node_of_each, NodeSteps steps = NodeSteps::cells,
                   bool scattered = false);

  int size() const { return ranks_.size(); }
  int node_of(int rank) const { return hierarchy_->node_of(rank); }
  int node_count() const { return hierarchy_->node_count(); }

  /// For a run that moves no data: all nodes' flags and cells then have the same addresses.
  void share_one_nodes_memory() { has_one_memory_ = true; }

  /// It starts with fresh flags, so call `reset` before the next collective's schedules.
  std::unique_ptr<StoredSchedule> schedule_of(int rank, const AddSteps& add_steps);
  void reset();

  struct NodeMemory {
    explicit NodeMemory(std::size_t members);

    std::vector<Flag> flags;
    std::unique_ptr<std::byte[]> bytes;  // the cells, and then the stages
    std::vector<NodeCells::Buffers> buffers;
  };

  bool maps_buffers() const { return steps_ == NodeSteps::cells_and_mapped_buffers; }

 private:
  RankList ranks_;
  std::shared_ptr<const Hierarchy> hierarchy_;
  NodeSteps steps_;
  bool is_scattered_;
  bool has_one_memory_ = false;
  std::vector<std::unique_ptr<NodeMemory>> memories_;  // by node, made on first use
};

/// Runs the schedules on real data, and gives what went wrong, or nothing. A send is complete only
/// once it is received, which is when its data is read. Each rank runs as far ahead as it can.
std::string run_on_data(Cluster& cluster, const AddSteps& add_steps);

struct Cost {
  double time = 0;  // in nanoseconds, until the last rank has finished
  long line_transfers = 0;
  int most_peers = 0;  // on other nodes, that one rank sends to
};

/// Runs them under LogGP, with one link for each node, and touches no data.
Cost run_under_loggp(Cluster& cluster, const model::Parameters& machine, const AddSteps& add_steps);

}  // namespace isomer::collectives::simulator
