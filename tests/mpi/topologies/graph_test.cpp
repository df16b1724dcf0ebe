#include "mpi/collectives/forms.hpp"

namespace mpi_test {
namespace {

class Graphs : public Forms {
 protected:
  ~Graphs() override {
    if (graph != MPI_COMM_NULL) MPI_Comm_free(&graph);
  }

  int before = (rank + last) % size;
  int after = (rank + 1) % size;
  MPI_Comm graph = MPI_COMM_NULL;
};
INSTANTIATE_TEST_SUITE_P(Every, Graphs, every_form());

TEST_P(Graphs, ARingGathersFromBothSides) {
  Ints edges;
  for (int node = 0; node < size; ++node)
    edges.insert(edges.end(), {(node + last) % size, (node + 1) % size});
  MPI_Graph_create(MPI_COMM_WORLD, size, series(size, 2, 2).data(), edges.data(), 0, &graph);
  Ints index = series(size, 0, 0);
  Ints stored(edges.size());
  MPI_Graph_get(graph, size, 2 * size, index.data(), stored.data());
  EXPECT_EQ(index, series(size, 2, 2));
  EXPECT_EQ(stored, edges);
  Ints in(2, -1);
  MPI_Graph_neighbors(graph, rank, 1, in.data());
  EXPECT_EQ(in, (Ints{before, -1}));
  run(FORMS(Neighbor_allgatherv, Ineighbor_allgatherv), &rank, 1, MPI_INT, in.data(),
      Ints{1, 1}.data(), Ints{1, 0}.data(), MPI_INT, graph);
  EXPECT_EQ(in, (Ints{after, before}));
}

TEST_P(Graphs, OneRankMayNameAllEdges) {
  Ints ends = series(size, 1);
  ends.back() = 0;
  MPI_Dist_graph_create(MPI_COMM_WORLD, rank == last ? size : 0, series(size, 0).data(),
                        series(size, 1, 0).data(), ends.data(), series(size, 50).data(),
                        MPI_INFO_NULL, 0, &graph);
  Ints found(4, -1);
  MPI_Dist_graph_neighbors_count(graph, found.data(), &found[1], &found[2]);
  EXPECT_EQ(found, (Ints{1, 1, 1, -1}));
  MPI_Dist_graph_neighbors(graph, 1, found.data(), &found[1], 1, &found[2], &found[3]);
  EXPECT_EQ(found, (Ints{before, 50 + before, after, 50 + rank}));
  const int one = 1;
  const MPI_Aint start = 0;
  MPI_Datatype type = MPI_INT;
  int in = -1;
  run(FORMS(Neighbor_alltoallw, Ineighbor_alltoallw), &rank, &one, &start, &type, &in, &one, &start,
      &type, graph);
  EXPECT_EQ(in, before);
}

TEST_P(Graphs, RepeatedEdgesKeepTheirOrder) {
  MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 2, Ints{before, before}.data(), MPI_UNWEIGHTED, 2,
                                 Ints{after, after}.data(), MPI_UNWEIGHTED, MPI_INFO_NULL, 0,
                                 &graph);
  int kind = 0;
  MPI_Topo_test(graph, &kind);
  EXPECT_EQ(kind, MPI_DIST_GRAPH);
  const Ints counts{2, 1};
  Ints in(3, -1);
  run(FORMS(Neighbor_alltoallv, Ineighbor_alltoallv), series(3, rank).data(), counts.data(),
      Ints{0, 2}.data(), MPI_INT, in.data(), counts.data(), Ints{1, 0}.data(), MPI_INT, graph);
  EXPECT_EQ(in, (Ints{before + 2, before, before + 1}));
}

TEST_P(Graphs, RefuseBadEdges) {
  const int one = 1;
  const int negative = -4;
  EXPECT_TRUE(fails(MPI_Graph_create(MPI_COMM_WORLD, 1, &one, &one, 0, &graph), MPI_ERR_RANK,
                    "neighbour 1"));
  EXPECT_TRUE(fails(MPI_Graph_create(MPI_COMM_WORLD, 1, &negative, &one, 0, &graph), MPI_ERR_ARG,
                    "index[0] is -4"));
  EXPECT_TRUE(
      fails(MPI_Graph_create(MPI_COMM_WORLD, 99, &one, &one, 0, &graph), MPI_ERR_ARG, "99 nodes"));
  EXPECT_TRUE(fails(MPI_Dist_graph_create(MPI_COMM_WORLD, 1, &rank, &one, &rank, &negative,
                                          MPI_INFO_NULL, 0, &graph),
                    MPI_ERR_ARG, "weight -4"));
  EXPECT_TRUE(fails(
      MPI_Dist_graph_create(MPI_COMM_WORLD, 1, &size, &one, &rank, &one, MPI_INFO_NULL, 0, &graph),
      MPI_ERR_RANK, "source"));
  int in = 0;
  EXPECT_TRUE(fails(run(FORMS(Neighbor_allgather, Ineighbor_allgather), &rank, 1, MPI_INT, &in, 1,
                        MPI_INT, MPI_COMM_WORLD),
                    MPI_ERR_TOPOLOGY, "no topology"));
  if (size == 1) return;
  MPI_Graph_create(MPI_COMM_WORLD, size, series(size, 1, 0).data(), &one, 0, &graph);
  EXPECT_TRUE(fails(run(FORMS(Neighbor_allgather, Ineighbor_allgather), &rank, 1, MPI_INT, &in, 1,
                        MPI_INT, graph),
                    MPI_ERR_TOPOLOGY, "leading back"));
}

using SmallGraph = World;

TEST_F(SmallGraph, MapsOnlyItsOwnRanksAndCountsTheirNeighbours) {
  const int ends = 2;
  const std::array loops{0, 0};
  int mapped = -7;
  EXPECT_TRUE(succeeds(MPI_Graph_map(MPI_COMM_WORLD, 1, &ends, loops.data(), &mapped)));
  EXPECT_EQ(mapped, rank == 0 ? 0 : int{MPI_UNDEFINED});
  MPI_Comm graph = MPI_COMM_NULL;
  MPI_Graph_create(MPI_COMM_SELF, 1, &ends, loops.data(), 0, &graph);
  int count = -1;
  EXPECT_TRUE(succeeds(MPI_Graph_neighbors_count(graph, 0, &count)));
  EXPECT_EQ(count, 2);
  EXPECT_EQ(MPI_Graph_neighbors_count(graph, 1, &count), MPI_ERR_RANK);
  MPI_Comm_free(&graph);
}

}  // namespace
}  // namespace mpi_test
