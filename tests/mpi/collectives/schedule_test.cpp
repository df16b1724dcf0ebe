#include <thread>
#include <utility>

#include "mpi/collectives/forms.hpp"
#include "support/checked.hpp"

namespace mpi_test {
namespace {

using Schedules = World;

TEST_F(Schedules, ABarrierWaitsForTheLastRank) {
  if (size == 1) GTEST_SKIP() << "needs two ranks";
  MPI_Comm aside = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &aside);
  MPI_Request request = MPI_REQUEST_NULL;
  if (rank != last) {
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    int done = 0;
    for (int look = 0; look < 20; ++look) MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    EXPECT_EQ(done, 0);
  }
  MPI_Barrier(aside);
  MPI_Comm_free(&aside);
  if (rank == last) MPI_Ibarrier(MPI_COMM_WORLD, &request);
  EXPECT_TRUE(succeeds(MPI_Wait(&request, MPI_STATUS_IGNORE)));
}

TEST_F(Schedules, AdvanceInsideOtherCalls) {
  int sum = 1;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
  if (rank == last) MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  EXPECT_EQ(sum, size);
}

TEST_F(Schedules, PersistentOnesRestartInAnyOrder) {
  int term = 0;
  int sum = 0;
  int largest = 0;
  std::array<MPI_Request, 2> requests{};
  MPI_Allreduce_init(&term, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL,
                     &requests.front());
  MPI_Allreduce_init(&term, &largest, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD, MPI_INFO_NULL,
                     &requests.back());
  for (int round = 1; round < 20; ++round) {
    term = round * rank;
    if (rank % 2 == 1) std::swap(requests.front(), requests.back());
    MPI_Startall(2, requests.data());
    MPI_Waitall(2, requests.data(), MPI_STATUSES_IGNORE);
    EXPECT_EQ(sum, round * size * last / 2);
    EXPECT_EQ(largest, round * last);
  }
  for (MPI_Request& request : requests) MPI_Request_free(&request);
}

TEST_F(Schedules, OutliveTheirOperationAndCommunicator) {
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Op op = create_composition();
  std::vector<Affine> data = composed(rank, rank + 1, 3);
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Allreduce_init(MPI_IN_PLACE, data.data(), 3, MPI_2INT, op, comm, MPI_INFO_NULL, &request);
  MPI_Op_free(&op);
  MPI_Comm_free(&comm);
  MPI_Start(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Request_free(&request);
  EXPECT_EQ(data, composed(0, size, 3));
}

TEST_F(Schedules, OutliveTheirDatatype) {
  MPI_Datatype ends = MPI_DATATYPE_NULL;
  MPI_Type_vector(2, 1, 2, MPI_INT, &ends);
  MPI_Type_commit(&ends);
  Ints data = series(3, rank, 0);
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Bcast_init(data.data(), 1, ends, last, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
  MPI_Type_free(&ends);
  MPI_Type_vector(2, 1, 1, MPI_SHORT, &ends);  // would take the first one's memory
  MPI_Start(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Request_free(&request);
  MPI_Type_free(&ends);
  EXPECT_EQ(data, (Ints{last, rank, last}));
}

TEST_F(Schedules, RunOnSeveralThreads) {
  std::array<MPI_Comm, 3> comms{};
  for (MPI_Comm& comm : comms) MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  const auto add_up = [this](MPI_Comm comm) {
    for (int round = 0; round < 20; ++round) {
      int sum = round;
      MPI_Request request = MPI_REQUEST_NULL;
      MPI_Iallreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, comm, &request);
      MPI_Wait(&request, MPI_STATUS_IGNORE);
      EXPECT_EQ(sum, round * size);
    }
  };
  {
    const std::jthread first(add_up, comms[0]);
    const std::jthread second(add_up, comms[1]);
    add_up(comms[2]);
  }
  for (MPI_Comm& comm : comms) MPI_Comm_free(&comm);
}

TEST_F(Schedules, ReportAMessageOfTheWrongSize) {
  SKIP_UNDER_CHECKS("unequal sizes end the job");
  if (size == 1) GTEST_SKIP() << "needs two ranks";
  if (!isomer::settings().collectives.empty()) GTEST_SKIP() << "needs a broadcast in one piece";
  const bool is_odd_one = rank == size - 1;  // a leaf of every tree, so it passes nothing on
  for (const int count : {1, 3}) {
    Ints data = series(3, 0);
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibcast(data.data(), is_odd_one ? count : 2, MPI_INT, 0, MPI_COMM_WORLD, &request);
    const int code = MPI_Wait(&request, MPI_STATUS_IGNORE);
    EXPECT_TRUE(is_odd_one ? fails(code, count == 1 ? MPI_ERR_TRUNCATE : MPI_ERR_COUNT,
                                   "is in one on 8 bytes")
                           : succeeds(code));
  }
}

TEST_F(Schedules, RefuseMisuseOfTheRequest) {
  EXPECT_TRUE(fails(MPI_Ibarrier(MPI_COMM_WORLD, nullptr), MPI_ERR_ARG, "request"));
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  EXPECT_TRUE(fails(MPI_Cancel(&request), MPI_ERR_REQUEST, "cancelled"));
  EXPECT_TRUE(fails(MPI_Start(&request), MPI_ERR_REQUEST, "not persistent"));
  EXPECT_TRUE(succeeds(MPI_Wait(&request, MPI_STATUS_IGNORE)));
}

}  // namespace
}  // namespace mpi_test
