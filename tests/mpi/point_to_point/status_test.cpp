// The fields of a status, and the status of requests that stay as they are.
#include "mpi/point_to_point/ring.hpp"

namespace point_to_point_test {
namespace {

using StatusCalls = ForgivingRing;

TEST_F(StatusCalls, SetAndGetEachField) {
  MPI_Status_set_source(&status, 4);
  MPI_Status_set_tag(&status, 5);
  MPI_Status_set_error(&status, MPI_ERR_IO);
  EXPECT_EQ((Ints{status.MPI_SOURCE, status.MPI_TAG, status.MPI_ERROR}), (Ints{4, 5, MPI_ERR_IO}));
  Ints fields(3, -1);
  MPI_Status_get_source(&status, fields.data());
  MPI_Status_get_tag(&status, &fields[1]);
  MPI_Status_get_error(&status, &fields[2]);
  EXPECT_EQ(fields, (Ints{4, 5, MPI_ERR_IO}));
  for (const int is_cancelled : {1, 0}) {
    MPI_Status_set_cancelled(&status, is_cancelled);
    MPI_Test_cancelled(&status, &value);
    EXPECT_EQ(value, is_cancelled);
  }
}

TEST_F(StatusCalls, CountMoreElementsThanAnIntHolds) {
  MPI_Count many = MPI_Count{1} << 33;
  for (const auto set : {MPI_Status_set_elements_c, MPI_Status_set_elements_x}) {
    set(&status, MPI_INT, ++many);
    for (const auto get : {MPI_Get_elements_c, MPI_Get_elements_x}) {
      MPI_Count found = -1;
      get(&status, MPI_INT, &found);
      EXPECT_EQ(found, many);
    }
    EXPECT_EQ(ints_in(status), MPI_UNDEFINED);
  }
}

TEST_F(StatusCalls, FindACompleteRequestAndLeaveItActive) {
  std::array<MPI_Request, 2> requests{};
  for (const int tag : {0, 1}) MPI_Irecv(nullptr, 0, MPI_INT, me, tag, world, &requests[tag]);
  int index = -1;
  int count = -1;
  std::array<int, 2> indices{};
  std::array<MPI_Status, 2> statuses{};
  MPI_Request_get_status_any(2, requests.data(), &index, &value, &status);
  EXPECT_EQ(value, 0);
  MPI_Request_get_status_some(2, requests.data(), &count, indices.data(), statuses.data());
  EXPECT_EQ(count, 0);

  MPI_Send(nullptr, 0, MPI_INT, me, 1, world);
  while (value == 0) MPI_Request_get_status_any(2, requests.data(), &index, &value, &status);
  EXPECT_EQ((Ints{index, status.MPI_TAG}), (Ints{1, 1}));
  MPI_Request_get_status_some(2, requests.data(), &count, indices.data(), statuses.data());
  EXPECT_EQ((Ints{count, indices[0], statuses[0].MPI_TAG}), (Ints{1, 1, 1}));

  MPI_Send(nullptr, 0, MPI_INT, me, 0, world);
  MPI_Waitall(2, requests.data(), statuses.data());
  EXPECT_EQ((Ints{statuses[0].MPI_TAG, statuses[1].MPI_TAG}), (Ints{0, 1}));
}

}  // namespace
}  // namespace point_to_point_test
