#include "job/nodes.hpp"

#include <sched.h>

#include <cstdint>

#include "job/job.hpp"
#include "job/oshrun_keys.hpp"
#include "job/pmix_client.hpp"

namespace isomer::job {
namespace {

struct Nodes {
  std::vector<int> of_rank;
  std::vector<int> local_ranks;
  int count = 1;
  bool ranks_outnumber_cores = false;
  bool simulated = false;
};

/// Never destroyed, since a program may finalise the library from its last exit handler.
const Nodes* known_nodes = nullptr;

/// The nodes' sizes differ by at most one.
Nodes nodes_under_oshrun() {
  Nodes nodes;
  nodes.count = static_cast<int>(pmix::job_number(oshrun_keys::simulated_nodes).value_or(1));
  nodes.simulated = nodes.count > 1;
  nodes.ranks_outnumber_cores =
      size() > static_cast<int>(pmix::job_number(oshrun_keys::processors).value_or(1));
  const bool is_cyclic = pmix::job_number(oshrun_keys::nodes_are_cyclic).value_or(0) != 0;
  for (std::int64_t peer = 0; peer < size(); ++peer) {
    nodes.of_rank.push_back(
        static_cast<int>(is_cyclic ? peer % nodes.count : peer * nodes.count / size()));
  }
  return nodes;
}

/// Launchers differ in what they say of other nodes, so each rank speaks for itself.
Nodes nodes_by_exchange() {
  struct Place {
    std::int64_t leader;
    cpu_set_t processors;
  };
  Place own{pmix::local_leader(), {}};
  const bool knows_processors = sched_getaffinity(0, sizeof own.processors, &own.processors) == 0;
  exchange("place", bytes_of(own));

  Nodes nodes;
  nodes.count = 0;
  int neighbours = 0;
  for (int peer = 0; peer < size(); ++peer) {
    const auto place = load_unaligned<Place>(lookup("place", peer).data());
    nodes.of_rank.push_back(place.leader == peer ? nodes.count++ : nodes.of_rank.at(place.leader));
    if (place.leader != own.leader) continue;
    ++neighbours;
    CPU_OR(&own.processors, &own.processors, &place.processors);
  }
  nodes.ranks_outnumber_cores = knows_processors && neighbours > CPU_COUNT(&own.processors);
  return nodes;
}

}  // namespace

void discover_nodes() {
  Nodes nodes;
  switch (launcher()) {
    case Launcher::none: nodes.of_rank = {0}; break;
    case Launcher::oshrun: nodes = nodes_under_oshrun(); break;
    case Launcher::other: nodes = nodes_by_exchange(); break;
  }
  for (int peer = 0; peer < size(); ++peer) {
    if (nodes.of_rank[peer] == nodes.of_rank[rank()]) nodes.local_ranks.push_back(peer);
  }
  known_nodes = new Nodes(std::move(nodes));
}

int node_count() noexcept { return known_nodes->count; }
int node_of(int rank) noexcept { return known_nodes->of_rank[rank]; }
std::span<const int> local_ranks() noexcept { return known_nodes->local_ranks; }
bool ranks_outnumber_cores() noexcept { return known_nodes->ranks_outnumber_cores; }
bool nodes_are_simulated() noexcept { return known_nodes->simulated; }

}  // namespace isomer::job
