#include "mpi/collectives/forms.hpp"

#include "support/checked.hpp"

namespace mpi_test {
namespace {

Ints dims_for(int nodes, Ints dims) {
  EXPECT_TRUE(succeeds(MPI_Dims_create(nodes, static_cast<int>(dims.size()), dims.data())));
  return dims;
}

MPI_Comm grid_of(const Ints& dims, const Ints& periods) {
  MPI_Comm grid = MPI_COMM_NULL;
  EXPECT_TRUE(succeeds(MPI_Cart_create(MPI_COMM_WORLD, static_cast<int>(dims.size()), dims.data(),
                                       periods.data(), 1, &grid)));
  return grid;
}

using Grids = World;

TEST_F(Grids, DimsAreAsCloseAsCanBe) {
  EXPECT_EQ(dims_for(1, {}), Ints());
  EXPECT_EQ(dims_for(1, {0, 0}), (Ints{1, 1}));
  EXPECT_EQ(dims_for(72, {0, 0}), (Ints{9, 8}));
  EXPECT_EQ(dims_for(6, {0, 3, 0}), (Ints{2, 3, 1}));
  EXPECT_EQ(dims_for(360, {0, 0, 0}), (Ints{10, 6, 6}));
  EXPECT_EQ(dims_for(2'147'483'647, {0, 0}), (Ints{2'147'483'647, 1}));
  EXPECT_EQ(dims_for(1 << 30, Ints(30)), Ints(30, 2));
  EXPECT_EQ(dims_for(2'095'133'040, Ints(20)).front(), 19);
}

TEST_F(Grids, RefuseImpossibleDims) {
  Ints dims{0, 3};
  EXPECT_TRUE(fails(MPI_Dims_create(7, 2, dims.data()), MPI_ERR_DIMS, "dims[1] = 3"));
  EXPECT_TRUE(fails(MPI_Dims_create(6, 1, &dims[1]), MPI_ERR_DIMS, "make 3 nodes"));
  EXPECT_TRUE(fails(MPI_Dims_create(0, 2, dims.data()), MPI_ERR_ARG, "nnodes 0"));
  EXPECT_TRUE(fails(MPI_Dims_create(6, -1, dims.data()), MPI_ERR_DIMS, "ndims -1"));
  MPI_Comm grid = MPI_COMM_NULL;
  EXPECT_TRUE(fails(MPI_Cart_create(MPI_COMM_WORLD, 1, dims.data(), dims.data(), 0, &grid),
                    MPI_ERR_DIMS, "dims[0] is 0"));
  dims[0] = 99;
  EXPECT_TRUE(fails(MPI_Cart_create(MPI_COMM_WORLD, 1, dims.data(), dims.data(), 0, &grid),
                    MPI_ERR_ARG, "99 ranks"));
  EXPECT_TRUE(fails(MPI_Cartdim_get(MPI_COMM_WORLD, dims.data()), MPI_ERR_TOPOLOGY, "no topology"));
}

TEST_F(Grids, NumberRanksByRows) {
  const Ints dims = dims_for(size, {0, 0});
  MPI_Comm grid = grid_of(dims, {0, 5});
  Ints sizes(2);
  Ints periods(2);
  Ints place(2);
  MPI_Cart_get(grid, 2, sizes.data(), periods.data(), place.data());
  EXPECT_EQ(sizes, dims);
  EXPECT_EQ(periods, (Ints{0, 1}));
  EXPECT_EQ(place, (Ints{rank / dims[1], rank % dims[1]}));
  int above = 0;
  int below = 0;
  MPI_Cart_shift(grid, 0, 1, &above, &below);
  EXPECT_EQ(above, place[0] == 0 ? int{MPI_PROC_NULL} : rank - dims[1]);
  EXPECT_EQ(below, place[0] == dims[0] - 1 ? int{MPI_PROC_NULL} : rank + dims[1]);
  int found = -1;
  place[1] -= 3 * dims[1];
  MPI_Cart_rank(grid, place.data(), &found);
  EXPECT_EQ(found, rank);
  place[0] = -1;
  EXPECT_TRUE(fails(MPI_Cart_rank(grid, place.data(), &found), MPI_ERR_ARG, "coords[0] is -1"));
  EXPECT_TRUE(fails(MPI_Cart_coords(grid, size, 2, place.data()), MPI_ERR_RANK, "out of range"));
  EXPECT_TRUE(fails(MPI_Cart_coords(grid, 0, 1, place.data()), MPI_ERR_ARG, "maxdims is 1"));
  EXPECT_TRUE(fails(MPI_Cart_shift(grid, 2, 1, &above, &below), MPI_ERR_DIMS, "direction 2"));
  EXPECT_TRUE(fails(MPI_Graphdims_get(grid, &above, &below), MPI_ERR_TOPOLOGY, "MPI_CART"));
  MPI_Comm_free(&grid);
}

TEST_F(Grids, SplitIntoColumnsThatDuplicatesKeep) {
  const Ints dims = dims_for(size, {0, 0});
  MPI_Comm grid = grid_of(dims, {0, 0});
  MPI_Comm column = MPI_COMM_NULL;
  MPI_Cart_sub(grid, Ints{1, 0}.data(), &column);
  MPI_Comm copy = MPI_COMM_NULL;
  MPI_Comm_dup(column, &copy);
  int dimensions = 0;
  MPI_Cartdim_get(copy, &dimensions);
  EXPECT_EQ(dimensions, 1);
  Ints members = series(dims[0], -1, 0);
  MPI_Allgather(&rank, 1, MPI_INT, members.data(), 1, MPI_INT, copy);
  EXPECT_EQ(members, series(dims[0], rank % dims[1], dims[1]));
  for (MPI_Comm comm : {grid, column, copy}) MPI_Comm_free(&comm);
}

TEST_F(Grids, LeaveSpareRanksOut) {
  MPI_Comm point = grid_of({}, {});
  EXPECT_EQ(point != MPI_COMM_NULL, rank == 0);
  if (point != MPI_COMM_NULL) MPI_Comm_free(&point);
  const int one = 1;
  int mapped = -1;
  MPI_Cart_map(MPI_COMM_WORLD, 1, &one, &one, &mapped);
  EXPECT_EQ(mapped, rank == 0 ? 0 : int{MPI_UNDEFINED});
}

using GridForms = Forms;
INSTANTIATE_TEST_SUITE_P(Every, GridForms, every_form());

TEST_P(GridForms, TellDirectionsApartInShortPeriodicDimensions) {
  MPI_Comm grid = grid_of({size, 1, 1}, {1, 1, 0});
  const int before = (rank + last) % size;
  const int after = (rank + 1) % size;
  Ints in(6, -1);
  run(FORMS(Neighbor_alltoall, Ineighbor_alltoall), series(6, 10 * rank).data(), 1, MPI_INT,
      in.data(), 1, MPI_INT, grid);
  EXPECT_EQ(in, (Ints{10 * before + 1, 10 * after, 10 * rank + 3, 10 * rank + 2, -1, -1}));
  run(LARGE_FORMS(Neighbor_allgather, Ineighbor_allgather), &rank, 1, MPI_INT, in.data(), 1,
      MPI_INT, grid);
  EXPECT_EQ(in, (Ints{before, after, rank, rank, -1, -1}));
  EXPECT_TRUE(fails(run(FORMS(Neighbor_allgather, Ineighbor_allgather), MPI_IN_PLACE, 1, MPI_INT,
                        in.data(), 1, MPI_INT, grid),
                    MPI_ERR_BUFFER, "MPI_IN_PLACE"));
  MPI_Comm_free(&grid);
}

using BadGrids = World;

TEST_F(BadGrids, AFailedCreationGivesNoCommunicator) {
  const int too_many = size + 1;
  MPI_Comm made = MPI_COMM_SELF;
  EXPECT_TRUE(fails(MPI_Cart_create(MPI_COMM_WORLD, 1, &too_many, &rank, 0, &made), MPI_ERR_ARG,
                    "needs at least"));
  EXPECT_EQ(made, MPI_COMM_NULL);
  made = MPI_COMM_SELF;
  EXPECT_TRUE(fails(MPI_Graph_create(MPI_COMM_WORLD, too_many, nullptr, nullptr, 0, &made),
                    MPI_ERR_ARG, "nodes"));
  EXPECT_EQ(made, MPI_COMM_NULL);
}

TEST_F(BadGrids, ShortArraysGetTheFirstDimensions) {
  SKIP_UNDER_CHECKS("that ends the job");
  Ints sides{size, 1};
  Ints wraps{1, 0};
  MPI_Comm made = MPI_COMM_NULL;
  MPI_Cart_create(MPI_COMM_WORLD, 2, sides.data(), wraps.data(), 0, &made);
  Ints place = sides = wraps = {-1, -1};
  EXPECT_TRUE(succeeds(MPI_Cart_get(made, 1, sides.data(), wraps.data(), place.data())));
  EXPECT_EQ(sides, (Ints{size, -1}));
  EXPECT_EQ(wraps, (Ints{1, -1}));
  EXPECT_EQ(place, (Ints{rank, -1}));
  MPI_Comm_free(&made);
}

}  // namespace
}  // namespace mpi_test
