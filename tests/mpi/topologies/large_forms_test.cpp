// The neighbourhood collectives whose counts are MPI_Count.
#include "mpi/collectives/forms.hpp"

namespace mpi_test {
namespace {

/// Each rank has two edges: to the next, and to itself.
class LargeNeighbourhood : public Forms {
 protected:
  LargeNeighbourhood() {
    const std::array sources{previous, rank};
    const std::array destinations{(rank + 1) % size, rank};
    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 2, sources.data(), MPI_UNWEIGHTED, 2,
                                   destinations.data(), MPI_UNWEIGHTED, MPI_INFO_NULL, 0, &ring);
  }
  ~LargeNeighbourhood() override { MPI_Comm_free(&ring); }

  const int previous = (rank + last) % size;
  MPI_Comm ring = MPI_COMM_NULL;
  const std::array<MPI_Count, 2> ones{1, 1};
  const std::array<MPI_Aint, 2> in_order{0, 1};
  const std::array<MPI_Aint, 2> swapped{1, 0};
  const Ints own{10 * rank + 1, 10 * rank + 2};
  Ints got{-1, -1};
};

INSTANTIATE_TEST_SUITE_P(, LargeNeighbourhood, every_form());

TEST_P(LargeNeighbourhood, Allgatherv) {
  run(LARGE_FORMS(Neighbor_allgatherv, Ineighbor_allgatherv), &rank, 1, MPI_INT, got.data(),
      ones.data(), swapped.data(), MPI_INT, ring);
  EXPECT_EQ(got, (Ints{rank, previous}));
}

TEST_P(LargeNeighbourhood, Alltoall) {
  run(LARGE_FORMS(Neighbor_alltoall, Ineighbor_alltoall), own.data(), 1, MPI_INT, got.data(), 1,
      MPI_INT, ring);
  EXPECT_EQ(got, (Ints{10 * previous + 1, own[1]}));
  run(LARGE_FORMS(Neighbor_alltoallv, Ineighbor_alltoallv), own.data(), ones.data(),
      in_order.data(), MPI_INT, got.data(), ones.data(), swapped.data(), MPI_INT, ring);
  EXPECT_EQ(got, (Ints{own[1], 10 * previous + 1}));
  const std::array<MPI_Aint, 2> bytes{sizeof(int), 0};
  const std::array types{MPI_INT, MPI_INT};
  run(LARGE_FORMS(Neighbor_alltoallw, Ineighbor_alltoallw), own.data(), ones.data(), bytes.data(),
      types.data(), got.data(), ones.data(), bytes.data(), types.data(), ring);
  EXPECT_EQ(got, (Ints{own[0], 10 * previous + 2}));
}

}  // namespace
}  // namespace mpi_test
