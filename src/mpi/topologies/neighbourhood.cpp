#include "mpi/topologies/neighbourhood.hpp"

#include <utility>

#include "mpi/checks/collective_arguments.hpp"
#include "mpi/collectives/schedule.hpp"
#include "mpi/topologies/graph.hpp"

namespace isomer::mpi::perform {
namespace {

const Topology& neighbourhood_of(const Communicator& comm) {
  const Topology& topology = topology_of(comm);
  if (topology.kind() == MPI_GRAPH && !static_cast<const Graph&>(topology).is_symmetric()) {
    fail(MPI_ERR_TOPOLOGY, "the graph has an edge with none leading back");
  }
  return topology;
}

/// `part_for(i)` goes to the i-th destination.
template <class PartFor>
void exchange_with_neighbours(Schedule& schedule, const Topology& topology, PartFor part_for,
                              const PartArguments& receive) {
  const Communicator& comm = schedule.communicator();
  const Parts incoming = receive.parts(static_cast<int>(topology.sources().size()));
  schedule.keep(incoming);
  // On a grid, what is sent downwards arrives from above. Where both neighbours of a dimension are
  // one rank, only the order tells its messages apart, so each pair is received in reverse.
  const int swap = topology.kind() == MPI_CART ? 1 : 0;
  for (int turn = 0; turn < std::ssize(topology.sources()); ++turn) {
    const int source = topology.sources()[static_cast<std::size_t>(turn ^ swap)];
    if (source == MPI_PROC_NULL) continue;
    schedule.receive(comm.process_of(source), incoming[turn ^ swap], Schedule::Fit::at_most);
  }
  for (int turn = 0; const int destination : topology.destinations()) {
    if (destination != MPI_PROC_NULL) schedule.send(comm.process_of(destination), part_for(turn));
    ++turn;
  }
}

}  // namespace

void neighbour_allgather(const CollectiveCall& call, const Elements& own,
                         const PartArguments& receive) {
  const Topology& topology = neighbourhood_of(call.communicator());
  const Operand part = topology.destinations().empty() ? Operand() : own.operand();
  Schedule schedule(call.communicator());
  schedule.keep(part);
  exchange_with_neighbours(
      schedule, topology, [&](int /*turn*/) { return part.buffer; }, receive);
  if (checks::enabled) announce::call(call.communicator());
  call.carry_out(std::move(schedule), {&part.buffer, 1});
}

void neighbour_alltoall(const CollectiveCall& call, const PartArguments& send,
                        const PartArguments& receive) {
  const Topology& topology = neighbourhood_of(call.communicator());
  const Parts outgoing = send.parts(static_cast<int>(topology.destinations().size()));
  Schedule schedule(call.communicator());
  schedule.keep(outgoing);
  exchange_with_neighbours(
      schedule, topology, [&](int turn) { return outgoing[turn]; }, receive);
  if (checks::enabled) announce::call(call.communicator());
  call.carry_out(std::move(schedule), outgoing.buffers());
}

}  // namespace isomer::mpi::perform
