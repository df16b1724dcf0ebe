#include "mpi/topologies/topology.hpp"

#include <algorithm>

#include "mpi/communicators/creation.hpp"

namespace isomer::mpi {
namespace {

const char* topology_name(int kind) noexcept {
  if (kind == MPI_CART) return "MPI_CART";
  return kind == MPI_GRAPH ? "MPI_GRAPH" : "MPI_DIST_GRAPH";
}

}  // namespace

const Topology& topology_of(const Communicator& comm, int kind) {
  const Topology* const topology = comm.topology().get();
  if (topology == nullptr) fail(MPI_ERR_TOPOLOGY, "the communicator has no topology");
  if (kind != MPI_UNDEFINED && kind != topology->kind()) {
    fail(MPI_ERR_TOPOLOGY, "the communicator's topology is {}, not {}",
         topology_name(topology->kind()), topology_name(kind));
  }
  return *topology;
}

int rank_among_first(const Communicator& parent, int nodes) noexcept {
  return parent.rank() < nodes ? parent.rank() : int{MPI_UNDEFINED};
}

MPI_Comm split_with_topology(Communicator& parent, int colour,
                             std::shared_ptr<const Topology> topology) {
  const Ref<Communicator> created = split(parent, colour, parent.rank());
  if (created) created->set_topology(std::move(topology));
  return give_communicator(created);
}

MPI_Comm create_with_topology(Communicator& parent, int nodes,
                              std::shared_ptr<const Topology> topology) {
  return split_with_topology(parent, parent.rank() < nodes ? 0 : int{MPI_UNDEFINED},
                             std::move(topology));
}

int checked_node(int rank, int nodes, const char* role) {
  if (rank < 0 || rank >= nodes) {
    fail(MPI_ERR_RANK, "{} {} is out of range: the topology has ranks 0 to {}", role, rank,
         nodes - 1);
  }
  return rank;
}

void write_list(std::span<const int> values, int* first, int capacity, const char* name) {
  const auto room = required_array(first, std::min<MPI_Count>(capacity, std::ssize(values)), name);
  std::copy_n(values.begin(), room.size(), room.begin());
}

}  // namespace isomer::mpi
