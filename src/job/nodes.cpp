#include "job/nodes.hpp"

#include <sched.h>
#include <unistd.h>

#include <cstdint>

#include "job/job.hpp"
#include "job/node_map.hpp"
#include "job/oshrun_keys.hpp"
#include "job/pmix_client.hpp"
#include "util/error.hpp"

namespace isomer::job {
namespace {

struct Nodes {
  NodeMap map;
  std::vector<int> local_ranks;
  int count = 1;
  bool ranks_outnumber_cores = false;
  bool simulated = false;
};

/// Never destroyed, since a program may finalise the library from its last exit handler.
Nodes* known_nodes = nullptr;

/// The nodes' sizes differ by at most one.
void discover_under_oshrun(Nodes& nodes) {
  const auto count = static_cast<int>(pmix::job_number(oshrun_keys::simulated_nodes).value_or(1));
  nodes.simulated = count > 1;
  nodes.ranks_outnumber_cores =
      size() > static_cast<int>(pmix::job_number(oshrun_keys::processors).value_or(1));
  const bool is_cyclic = pmix::job_number(oshrun_keys::nodes_are_cyclic).value_or(0) != 0;
  std::vector<int> node_of_each;
  for (std::int64_t peer = 0; peer < size(); ++peer) {
    node_of_each.push_back(static_cast<int>(is_cyclic ? peer % count : peer * count / size()));
  }
  nodes.map = NodeMap(node_of_each);
  for (int peer = 0; peer < size(); ++peer) {
    if (node_of_each[peer] == node_of_each[rank()]) nodes.local_ranks.push_back(peer);
  }
}

/// For rank 0. The lowest rank that no node has listed so far is the first of the next node.
NodeMap join_lists_of_nodes() {
  constexpr int unlisted = -1;
  std::vector<int> node_of_each(static_cast<std::size_t>(size()), unlisted);
  for (int leader = 0, node = 0; leader < size(); ++leader) {
    if (node_of_each[leader] != unlisted) continue;
    const Value list = lookup("nodes", leader);
    if (list.empty()) fail("the launcher's nodes disagree about where rank {} is", leader);
    for (std::size_t at = 0; at < list.size(); at += sizeof(int)) {
      node_of_each.at(load_unaligned<int>(&list[at])) = node;
    }
    ++node;
  }
  return NodeMap(node_of_each);
}

/// Launchers differ in what they say of other nodes, but each tells a node its own ranks. Rank 0
/// puts that map together, once for all.
void discover_under_other_launcher(Nodes& nodes) {
  if (std::ssize(nodes.local_ranks) != size()) {
    const bool is_leader = nodes.local_ranks.front() == rank();
    exchange("nodes", is_leader ? std::as_bytes(std::span(nodes.local_ranks)) : ConstBytes{});
    exchange("nodes", rank() == 0 ? join_lists_of_nodes().encode() : Value{});
    nodes.map = NodeMap::decode(lookup("nodes", 0));
  }
  cpu_set_t all{};
  const bool knows_processors = sched_getaffinity(0, sizeof all, &all) == 0;
  for (const Value& value : exchange_on_node("processors", bytes_of(all))) {
    const auto theirs = load_unaligned<cpu_set_t>(value.data());
    CPU_OR(&all, &all, &theirs);
  }
  nodes.ranks_outnumber_cores = knows_processors && std::ssize(nodes.local_ranks) > CPU_COUNT(&all);
}

}  // namespace

void discover_own_node() {
  Nodes& nodes = *(known_nodes = new Nodes);
  if (launcher() == Launcher::oshrun) {
    discover_under_oshrun(nodes);
    nodes.count = static_cast<int>(node_leaders().size());
    return;
  }
  nodes.local_ranks = launcher() == Launcher::other ? pmix::local_peers() : std::vector{0};
  nodes.count = std::ssize(nodes.local_ranks) == size() ? 1 : 2;
  nodes.ranks_outnumber_cores = std::ssize(nodes.local_ranks) > sysconf(_SC_NPROCESSORS_ONLN);
}

void discover_other_nodes() {
  if (launcher() != Launcher::other) return;
  discover_under_other_launcher(*known_nodes);
  known_nodes->count = static_cast<int>(node_leaders().size());
}

std::vector<int> node_leaders() { return known_nodes->map.leaders(); }
int node_count() noexcept { return known_nodes->count; }
int node_of(int rank) noexcept { return known_nodes->map.node_of(rank); }
std::span<const int> local_ranks() noexcept { return known_nodes->local_ranks; }
bool ranks_outnumber_cores() noexcept { return known_nodes->ranks_outnumber_cores; }
bool nodes_are_simulated() noexcept { return known_nodes->simulated; }

}  // namespace isomer::job
