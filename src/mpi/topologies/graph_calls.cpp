#include "mpi/calls/call.hpp"
#include "mpi/communicators/creation.hpp"
#include "mpi/topologies/graph.hpp"

namespace isomer::mpi {

ISOMER_MPI_CALL(Topo_test, (MPI_Comm comm, int* kind), comm, {
  const auto& topology = communicator_of(comm).topology();
  required(kind, "status") = topology ? topology->kind() : int{MPI_UNDEFINED};
})

ISOMER_MPI_CALL(Graph_create,
                (MPI_Comm comm, int nodes, const int index[], const int edges[], int /*reorder*/,
                 MPI_Comm* created),
                comm, {
                  Communicator& parent = intracommunicator_of(comm);
                  MPI_Comm& result = required(created, "comm_graph") = MPI_COMM_NULL;
                  result = create_with_topology(
                      parent, nodes, std::make_shared<Graph>(parent, nodes, index, edges));
                })

ISOMER_MPI_CALL(Graph_map,
                (MPI_Comm comm, int nodes, const int index[], const int edges[], int* rank), comm, {
                  const Communicator& parent = intracommunicator_of(comm);
                  required(rank, "newrank") =
                      rank_among_first(parent, Graph(parent, nodes, index, edges).node_count());
                })

ISOMER_MPI_CALL(Graphdims_get, (MPI_Comm comm, int* nodes, int* edges), comm, {
  const auto& graph = topology_as<Graph>(comm);
  required(nodes, "nnodes") = graph.node_count();
  required(edges, "nedges") = static_cast<int>(graph.edges().size());
})

ISOMER_MPI_CALL(Graph_get, (MPI_Comm comm, int maxindex, int maxedges, int index[], int edges[]),
                comm, {
                  const auto& graph = topology_as<Graph>(comm);
                  write_list(graph.index(), index, checked_length(maxindex, "maxindex"), "index");
                  write_list(graph.edges(), edges, checked_length(maxedges, "maxedges"), "edges");
                })

ISOMER_MPI_CALL(Graph_neighbors_count, (MPI_Comm comm, int rank, int* count), comm, {
  required(count, "nneighbors") =
      static_cast<int>(topology_as<Graph>(comm).neighbours_of(rank).size());
})

ISOMER_MPI_CALL(Graph_neighbors, (MPI_Comm comm, int rank, int capacity, int neighbours[]), comm, {
  write_list(topology_as<Graph>(comm).neighbours_of(rank), neighbours,
             checked_length(capacity, "maxneighbors"), "neighbors");
})

}  // namespace isomer::mpi
