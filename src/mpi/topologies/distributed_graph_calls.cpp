#include "mpi/calls/call.hpp"
#include "mpi/checks/collective_arguments.hpp"
#include "mpi/communicators/creation.hpp"
#include "mpi/info/info.hpp"
#include "mpi/topologies/distributed_graph.hpp"

namespace isomer::mpi {
namespace {

std::span<const int> listed(const int* first, int length, const char* length_name,
                            const char* name) {
  return required_array(first, checked_length(length, length_name), name);
}

MPI_Count sum_of_degrees(std::span<const int> degrees) {
  MPI_Count sum = 0;
  for (const int degree : degrees) sum += checked_length(degree, "degree");
  return sum;
}

void write_weights(std::span<const int> weights, int* first, int capacity, const char* name) {
  if (first != MPI_UNWEIGHTED && first != MPI_WEIGHTS_EMPTY)
    write_list(weights, first, capacity, name);
}

}  // namespace

ISOMER_MPI_CALL(Dist_graph_create_adjacent,
                (MPI_Comm comm, int indegree, const int sources[], const int source_weights[],
                 int outdegree, const int destinations[], const int destination_weights[],
                 MPI_Info info, int /*reorder*/, MPI_Comm* created),
                comm, {
                  Communicator& parent = intracommunicator_of(comm);
                  check_hints(info);
                  MPI_Comm& result = required(created, "comm_dist_graph");
                  const auto in = listed(sources, indegree, "indegree", "sources");
                  const auto out = listed(destinations, outdegree, "outdegree", "destinations");
                  const bool weighted =
                      source_weights != MPI_UNWEIGHTED || destination_weights != MPI_UNWEIGHTED;
                  result = create_with_topology(
                      parent, parent.size(),
                      std::make_shared<DistributedGraph>(
                          EdgeEnds::checked(parent, in, source_weights, "source"),
                          EdgeEnds::checked(parent, out, destination_weights, "destination"),
                          weighted));
                })

ISOMER_MPI_CALL(Dist_graph_create,
                (MPI_Comm comm, int count, const int sources[], const int degrees[],
                 const int destinations[], const int weights[], MPI_Info info, int /*reorder*/,
                 MPI_Comm* created),
                comm, {
                  Communicator& parent = intracommunicator_of(comm);
                  check_hints(info);
                  MPI_Comm& result = required(created, "comm_dist_graph");
                  const auto starts = listed(sources, count, "n", "sources");
                  const auto fans = listed(degrees, count, "n", "degrees");
                  const EdgeEnds ends = EdgeEnds::checked(
                      parent, required_array(destinations, sum_of_degrees(fans), "destinations"),
                      weights, "destination");
                  if (checks::enabled) announce::call(parent);
                  result =
                      create_with_topology(parent, parent.size(),
                                           DistributedGraph::assemble(parent, starts, fans, ends,
                                                                      weights != MPI_UNWEIGHTED));
                })

ISOMER_MPI_CALL(Dist_graph_neighbors_count,
                (MPI_Comm comm, int* indegree, int* outdegree, int* weighted), comm, {
                  const auto& graph = topology_as<DistributedGraph>(comm);
                  required(indegree, "indegree") = static_cast<int>(graph.sources().size());
                  required(outdegree, "outdegree") = static_cast<int>(graph.destinations().size());
                  required(weighted, "weighted") = graph.is_weighted() ? 1 : 0;
                })

ISOMER_MPI_CALL(Dist_graph_neighbors,
                (MPI_Comm comm, int max_in, int sources[], int source_weights[], int max_out,
                 int destinations[], int destination_weights[]),
                comm, {
                  const auto& graph = topology_as<DistributedGraph>(comm);
                  write_list(graph.sources(), sources, checked_length(max_in, "maxindegree"),
                             "sources");
                  write_list(graph.destinations(), destinations,
                             checked_length(max_out, "maxoutdegree"), "destinations");
                  if (graph.is_weighted()) {
                    write_weights(graph.source_weights(), source_weights, max_in, "sourceweights");
                    write_weights(graph.destination_weights(), destination_weights, max_out,
                                  "destweights");
                  }
                })

}  // namespace isomer::mpi
