#include "mpi/point_to_point/ring.hpp"
#include "support/checked.hpp"

namespace point_to_point_test {
namespace {

using BadTransfers = ForgivingRing;

TEST_F(BadTransfers, EachArgumentHasItsErrorClass) {
  EXPECT_EQ(class_of(MPI_Send(&value, 1, MPI_INT, ranks, 0, world)), MPI_ERR_RANK);
  EXPECT_EQ(class_of(MPI_Send(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, world)), MPI_ERR_RANK);
  EXPECT_EQ(class_of(MPI_Send(&value, 1, MPI_INT, 0, MPI_ANY_TAG, world)), MPI_ERR_TAG);
  EXPECT_EQ(class_of(MPI_Send(&value, -1, MPI_INT, 0, 0, world)), MPI_ERR_COUNT);
  EXPECT_EQ(class_of(MPI_Send(&value, 1, MPI_DATATYPE_NULL, 0, 0, world)), MPI_ERR_TYPE);
  EXPECT_EQ(class_of(MPI_Send(nullptr, 1, MPI_INT, 0, 0, world)), MPI_ERR_BUFFER);
  EXPECT_EQ(class_of(MPI_Send(&value, 1, MPI_INT, 0, 0, MPI_COMM_NULL)), MPI_ERR_COMM);
  EXPECT_EQ(class_of(MPI_Isend(&value, 1, MPI_INT, 0, 0, world, nullptr)), MPI_ERR_ARG);
  EXPECT_EQ(class_of(MPI_Recv(&value, 1, MPI_INT, -7, 0, world, &status)), MPI_ERR_RANK);
  EXPECT_EQ(class_of(MPI_Probe(0, -7, world, &status)), MPI_ERR_TAG);
  EXPECT_EQ(class_of(MPI_Waitall(-1, nullptr, &status)), MPI_ERR_COUNT);
  EXPECT_EQ(class_of(MPI_Get_count(MPI_STATUS_IGNORE, MPI_INT, &value)), MPI_ERR_ARG);
}

TEST_F(BadTransfers, OnlyAnEmptyMessageMayHaveTheNullDatatype) {
  SKIP_UNDER_STRICT("its sends count on being buffered");
  EXPECT_EQ(MPI_Send(&value, 1, MPI_DATATYPE_NULL, me, 9, world), MPI_ERR_TYPE);
  ASSERT_EQ(MPI_Send(nullptr, 0, MPI_DATATYPE_NULL, me, 9, world), MPI_SUCCESS);
  EXPECT_EQ(MPI_Recv(nullptr, 0, MPI_DATATYPE_NULL, me, 9, world, &status), MPI_SUCCESS);
}

TEST_F(BadTransfers, NullHandlesAreRefused) {
  MPI_Request request = MPI_REQUEST_NULL;
  EXPECT_EQ(class_of(MPI_Request_free(&request)), MPI_ERR_REQUEST);
  MPI_Message message = MPI_MESSAGE_NULL;
  EXPECT_EQ(class_of(MPI_Mrecv(&value, 1, MPI_INT, &message, &status)), MPI_ERR_REQUEST);
}

TEST_F(BadTransfers, AStaleRequestIsRefused) {
  Ints nothing;
  MPI_Request request = start_receive(nothing, 1);
  MPI_Request stale = request;
  signal_next(1);
  wait(request);
  EXPECT_EQ(class_of(MPI_Wait(&stale, &status)), MPI_ERR_REQUEST);
}

TEST_F(BadTransfers, ATruncatedMessageFillsItsBufferAndNoMore) {
  for (const int length : {2, 100, long_length}) {
    for (const int room : {0, length - 1}) {
      const Ints out = ramp(length, 0);
      MPI_Request sending = start_send(out, 1);
      Ints in(length, -1);
      EXPECT_EQ(class_of(MPI_Recv(in.data(), room, MPI_INT, previous, 1, world, &status)),
                MPI_ERR_TRUNCATE);
      wait(sending);
      Ints expected = ramp(room, 0);
      expected.resize(length, -1);
      EXPECT_TRUE(in == expected) << length;
      EXPECT_EQ(ints_in(status), room);
    }
  }
}

TEST_F(BadTransfers, WaitallTellsTheRequestsCommunicatorWhichOneFailed) {
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_ARE_FATAL);
  const Ints out{1, 2};
  Ints too_small(1);
  std::array requests{start_send(out, 1), start_receive(too_small, 1), MPI_REQUEST_NULL};
  std::array<MPI_Status, 3> statuses{};
  for (MPI_Status& each : statuses) each.MPI_ERROR = -1;
  EXPECT_EQ(class_of(MPI_Waitall(3, requests.data(), statuses.data())), MPI_ERR_IN_STATUS);
  EXPECT_EQ(statuses[0].MPI_ERROR, MPI_SUCCESS);
  EXPECT_EQ(class_of(statuses[1].MPI_ERROR), MPI_ERR_TRUNCATE);
  EXPECT_EQ(statuses[2].MPI_ERROR, MPI_SUCCESS);
  EXPECT_EQ(requests[1], MPI_REQUEST_NULL);
}

}  // namespace
}  // namespace point_to_point_test
