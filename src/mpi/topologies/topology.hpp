// How a communicator's ranks are arranged.
#pragma once

#include <mpi.h>

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "mpi/calls/arguments.hpp"
#include "mpi/communicators/communicator.hpp"

namespace isomer::mpi {

/// One rank's view. It never changes, so a communicator's duplicates share it.
class Topology {
 public:
  Topology(const Topology&) = delete;
  Topology& operator=(const Topology&) = delete;

  /// MPI_CART, MPI_GRAPH or MPI_DIST_GRAPH.
  int kind() const noexcept { return kind_; }

  /// The neighbours, in the order of a neighbourhood collective's parts. On a grid some may be
  /// MPI_PROC_NULL.
  const std::vector<int>& sources() const noexcept { return sources_; }
  const std::vector<int>& destinations() const noexcept { return destinations_; }

  /// The index of the source whose part is received in that turn. On a grid, what is sent downwards
  /// arrives from above. Where both neighbours of a dimension are one rank, only the order tells
  /// its messages apart, so each pair is received in reverse.
  int source_in_turn(int turn) const noexcept { return kind_ == MPI_CART ? turn ^ 1 : turn; }

 protected:
  explicit Topology(int kind) noexcept : kind_(kind) {}
  ~Topology() = default;

  void set_neighbours(std::vector<int> sources, std::vector<int> destinations) noexcept {
    sources_ = std::move(sources);
    destinations_ = std::move(destinations);
  }

 private:
  int kind_;
  std::vector<int> sources_;
  std::vector<int> destinations_;
};

/// Fails unless the communicator has a topology, and of that kind if one is given.
const Topology& topology_of(const Communicator& comm, int kind = MPI_UNDEFINED);

template <class Kind>
const Kind& topology_as(MPI_Comm comm) {
  return static_cast<const Kind&>(topology_of(communicator_of(comm), Kind::own_kind));
}

/// Ranks are never reordered: the first `nodes` keep theirs, and the rest get MPI_UNDEFINED.
int rank_among_first(const Communicator& parent, int nodes) noexcept;

/// Collective. A communicator of the ranks that give this colour, in their old order.
MPI_Comm split_with_topology(Communicator& parent, int colour,
                             std::shared_ptr<const Topology> topology);

/// The same, for the first `nodes` ranks. The others get MPI_COMM_NULL.
MPI_Comm create_with_topology(Communicator& parent, int nodes,
                              std::shared_ptr<const Topology> topology);

/// `rank`, which fails with MPI_ERR_RANK unless it is one of `nodes`.
int checked_node(int rank, int nodes, const char* role);

/// Stores as many of `values` as fit `capacity`.
void write_list(std::span<const int> values, int* first, int capacity, const char* name);

}  // namespace isomer::mpi
