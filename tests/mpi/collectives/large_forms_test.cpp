// The collectives whose counts are MPI_Count, and whose displacements are MPI_Aint.
#include "mpi/collectives/forms.hpp"

namespace mpi_test {
namespace {

class LargeForms : public Forms {
 protected:
  LargeForms() {
    for (int each = 0; each < size; ++each) {
      backwards.push_back(last - each);
      backwards_in_bytes.push_back((last - each) * MPI_Aint{sizeof(int)});
    }
  }

  MPI_Comm world = MPI_COMM_WORLD;
  const std::vector<MPI_Count> ones = std::vector<MPI_Count>(size, 1);
  std::vector<MPI_Aint> backwards;
  std::vector<MPI_Aint> backwards_in_bytes;
  const Ints own = series(size, 100 * rank);
  Ints all = Ints(size, -1);
  int one = -1;
};

INSTANTIATE_TEST_SUITE_P(, LargeForms, every_form());

TEST_P(LargeForms, BroadcastAndScatter) {
  all = own;
  run(LARGE_FORMS(Bcast, Ibcast), all.data(), size, MPI_INT, last, world);
  EXPECT_EQ(all, series(size, 100 * last));
  run(LARGE_FORMS(Scatterv, Iscatterv), own.data(), ones.data(), backwards.data(), MPI_INT, &one, 1,
      MPI_INT, last, world);
  EXPECT_EQ(one, 100 * last + last - rank);
}

TEST_P(LargeForms, Gather) {
  run(LARGE_FORMS(Gather, Igather), &rank, 1, MPI_INT, all.data(), 1, MPI_INT, last, world);
  EXPECT_EQ(all, rank == last ? series(size, 0) : Ints(size, -1));
  run(LARGE_FORMS(Gatherv, Igatherv), &rank, 1, MPI_INT, all.data(), ones.data(), backwards.data(),
      MPI_INT, last, world);
  EXPECT_EQ(all, rank == last ? series(size, last, -1) : Ints(size, -1));
}

TEST_P(LargeForms, Allgather) {
  run(LARGE_FORMS(Allgather, Iallgather), &rank, 1, MPI_INT, all.data(), 1, MPI_INT, world);
  EXPECT_EQ(all, series(size, 0));
  run(LARGE_FORMS(Allgatherv, Iallgatherv), &rank, 1, MPI_INT, all.data(), ones.data(),
      backwards.data(), MPI_INT, world);
  EXPECT_EQ(all, series(size, last, -1));
}

TEST_P(LargeForms, Alltoall) {
  run(LARGE_FORMS(Alltoall, Ialltoall), own.data(), 1, MPI_INT, all.data(), 1, MPI_INT, world);
  EXPECT_EQ(all, series(size, rank, 100));
  run(LARGE_FORMS(Alltoallv, Ialltoallv), own.data(), ones.data(), backwards.data(), MPI_INT,
      all.data(), ones.data(), backwards.data(), MPI_INT, world);
  const Ints reversed = series(size, 100 * last + last - rank, -100);
  EXPECT_EQ(all, reversed);
  all.assign(size, -1);
  const std::vector<MPI_Datatype> types(size, MPI_INT);
  run(LARGE_FORMS(Alltoallw, Ialltoallw), own.data(), ones.data(), backwards_in_bytes.data(),
      types.data(), all.data(), ones.data(), backwards_in_bytes.data(), types.data(), world);
  EXPECT_EQ(all, reversed);
}

TEST_P(LargeForms, Reductions) {
  const int sum = 100 * size * last / 2;
  run(LARGE_FORMS(Allreduce, Iallreduce), own.data(), all.data(), size, MPI_INT, MPI_SUM, world);
  EXPECT_EQ(all, series(size, sum, size));
  run(LARGE_FORMS(Reduce_scatter, Ireduce_scatter), own.data(), &one, ones.data(), MPI_INT, MPI_SUM,
      world);
  EXPECT_EQ(one, sum + size * rank);
  one = -1;
  run(LARGE_FORMS(Reduce_scatter_block, Ireduce_scatter_block), own.data(), &one, 1, MPI_INT,
      MPI_MAX, world);
  EXPECT_EQ(one, 100 * last + rank);
  MPI_Reduce_local_c(own.data(), all.data(), size, MPI_INT, MPI_SUM);
  EXPECT_EQ(all, series(size, sum + 100 * rank, size + 1));
}

TEST_P(LargeForms, Scans) {
  run(LARGE_FORMS(Scan, Iscan), own.data(), all.data(), size, MPI_INT, MPI_SUM, world);
  EXPECT_EQ(all, series(size, 50 * rank * (rank + 1), rank + 1));
  run(LARGE_FORMS(Exscan, Iexscan), own.data(), all.data(), size, MPI_INT, MPI_SUM, world);
  if (rank == 0) return;
  EXPECT_EQ(all, series(size, 50 * rank * (rank - 1), rank));
}

}  // namespace
}  // namespace mpi_test
