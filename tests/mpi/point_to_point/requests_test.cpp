#include "mpi/point_to_point/ring.hpp"
#include "support/checked.hpp"

namespace point_to_point_test {
namespace {

/// A null request, and receives for the tags 1 and 2.
class Requests : public Ring {
 protected:
  Requests() {
    requests = {MPI_REQUEST_NULL, start_receive(nothing_, 1), start_receive(nothing_, 2)};
  }
  ~Requests() override {
    for (MPI_Request& request : requests) {
      if (request != MPI_REQUEST_NULL) MPI_Cancel(&request);
      wait(request);
    }
  }

  std::array<MPI_Request, 3> requests{};
  std::array<MPI_Status, 3> statuses{};
  std::array<int, 3> indices{};
  int flag = -1;
  int index = -1;
  int count = -1;

 private:
  Ints nothing_;
};

TEST_F(Requests, TestsSayNoWhileNothingHasCome) {
  MPI_Testany(3, requests.data(), &index, &flag, statuses.data());
  EXPECT_EQ(flag, 0);
  EXPECT_EQ(index, MPI_UNDEFINED);
  MPI_Testsome(3, requests.data(), &count, indices.data(), statuses.data());
  EXPECT_EQ(count, 0);
}

TEST_F(Requests, AnyAndSomeNameWhatCompletedAndThenThatNothingIsActive) {
  signal_next(2);
  MPI_Waitany(3, requests.data(), &index, statuses.data());
  EXPECT_EQ(index, 2);
  EXPECT_EQ(statuses[0].MPI_TAG, 2);
  MPI_Barrier(world);
  signal_next(1);
  MPI_Waitsome(3, requests.data(), &count, indices.data(), statuses.data());
  EXPECT_EQ(count, 1);
  EXPECT_EQ(indices[0], 1);
  EXPECT_EQ(statuses[0].MPI_TAG, 1);

  MPI_Waitsome(3, requests.data(), &count, indices.data(), statuses.data());
  EXPECT_EQ(count, MPI_UNDEFINED);
  MPI_Testany(3, requests.data(), &index, &flag, statuses.data());
  EXPECT_EQ(flag, 1);
  EXPECT_EQ(index, MPI_UNDEFINED);
  EXPECT_EQ(statuses[0].MPI_TAG, MPI_ANY_TAG);
}

TEST_F(Requests, TestallAndGetStatusLeaveRequestsAloneUntilAllAreComplete) {
  signal_next(1);
  for (flag = 0; flag == 0;) MPI_Request_get_status(requests[1], &flag, statuses.data());
  EXPECT_EQ(statuses[0].MPI_TAG, 1);
  MPI_Testall(3, requests.data(), &flag, statuses.data());
  EXPECT_EQ(flag, 0);
  EXPECT_NE(requests[1], MPI_REQUEST_NULL);
  MPI_Barrier(world);
  signal_next(2);
  while (flag == 0) MPI_Testall(3, requests.data(), &flag, statuses.data());
  EXPECT_EQ(statuses[0].MPI_SOURCE, MPI_ANY_SOURCE);
  EXPECT_EQ(statuses[2].MPI_TAG, 2);
  EXPECT_EQ(requests[1], MPI_REQUEST_NULL);
}

TEST_F(Requests, OnlyAnUnmatchedReceiveIsCancelled) {
  SKIP_UNDER_STRICT("its sends count on being buffered");
  signal_next(1);
  for (flag = 0; flag == 0;) MPI_Request_get_status(requests[1], &flag, MPI_STATUS_IGNORE);
  for (const int tag : {1, 2}) {
    MPI_Cancel(&requests.at(tag));
    MPI_Wait(&requests.at(tag), statuses.data());
    MPI_Test_cancelled(statuses.data(), &flag);
    EXPECT_EQ(flag, tag == 2 ? 1 : 0);
  }
  MPI_Barrier(world);
  signal_next(2);
  receive(0, 2, statuses.data());
  EXPECT_EQ(statuses[0].MPI_SOURCE, previous);
}

TEST_F(Requests, FreedSendsStillArrive) {
  const Ints out = ramp(long_length, 0);
  for (int round = 0; round < 20; ++round) {
    MPI_Request request = start_send(out, 3);
    MPI_Request_free(&request);
    EXPECT_EQ(request, MPI_REQUEST_NULL);
    EXPECT_TRUE(receive(long_length, 3) == out);
  }
  MPI_Barrier(world);
}

TEST_F(Requests, ACountOfPartialElementsIsUndefined) {
  std::array<char, 6> bytes{};
  MPI_Sendrecv_replace(bytes.data(), 6, MPI_CHAR, next, 3, previous, 3, world, statuses.data());
  EXPECT_EQ(ints_in(statuses[0]), MPI_UNDEFINED);
  MPI_Count shorts = 0;
  MPI_Get_count_c(statuses.data(), MPI_SHORT, &shorts);
  EXPECT_EQ(shorts, 3);
}

}  // namespace
}  // namespace point_to_point_test
