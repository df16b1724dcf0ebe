#include "mpi/topologies/neighbourhood.hpp"

#include <optional>
#include <utility>

#include "mpi/checks/collective_arguments.hpp"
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

struct NeighbourExchange {
  Sources sources() const noexcept {
    return for_all ? Sources(&for_all->buffer, 1) : outgoing.buffers();
  }

  std::optional<Operand> for_all;  // or else each destination has its own part
  Parts outgoing;
  Parts incoming;
};

void add_steps(const collectives::Call& call, const Communicator& comm,
               const NeighbourExchange& exchange) {
  collectives::Schedule& schedule = call.schedule;
  const Topology& topology = topology_of(comm);
  for (int turn = 0; turn < std::ssize(topology.sources()); ++turn) {
    const int index = topology.source_in_turn(turn);
    const int source = topology.sources()[static_cast<std::size_t>(index)];
    if (source == MPI_PROC_NULL) continue;
    schedule.receive(comm.process_of(source), exchange.incoming.view().of(index, schedule),
                     collectives::Fit::at_most);
  }
  for (int turn = 0; const int destination : topology.destinations()) {
    const layout::Buffer part =
        exchange.for_all ? exchange.for_all->buffer : exchange.outgoing.view().of(turn, schedule);
    if (destination != MPI_PROC_NULL) schedule.send(comm.process_of(destination), part);
    ++turn;
  }
}

}  // namespace

void neighbour_allgather(const CollectiveCall& call, const Elements& own,
                         const PartArguments& receive) {
  const Topology& topology = neighbourhood_of(call.communicator());
  NeighbourExchange decoded{topology.destinations().empty() ? Operand() : own.operand(),
                            {},
                            receive.parts(static_cast<int>(topology.sources().size()))};
  if (checks::enabled) announce::among_neighbours(call.communicator(), PartArguments(own), receive);
  call.carry_out(std::move(decoded));
}

void neighbour_alltoall(const CollectiveCall& call, const PartArguments& send,
                        const PartArguments& receive) {
  const Topology& topology = neighbourhood_of(call.communicator());
  NeighbourExchange decoded{{},
                            send.parts(static_cast<int>(topology.destinations().size())),
                            receive.parts(static_cast<int>(topology.sources().size()))};
  if (checks::enabled) announce::among_neighbours(call.communicator(), send, receive);
  call.carry_out(std::move(decoded));
}

}  // namespace isomer::mpi::perform
