#include <set>
#include <thread>
#include <vector>

#include "mpi/world.hpp"

namespace mpi_test {
namespace {

using Conversions = World;

MPI_Op new_operation() {
  MPI_Op operation = MPI_OP_NULL;
  MPI_Op_create([](void*, void*, int*, MPI_Datatype*) {}, 1, &operation);
  return operation;
}

TEST_F(Conversions, APredefinedHandleIsItsOwnNumber) {
  EXPECT_EQ(MPI_Comm_toint(MPI_COMM_WORLD), 0x101);
  EXPECT_EQ(MPI_Comm_f2c(0x102), MPI_COMM_SELF);
  EXPECT_EQ(MPI_Request_c2f(MPI_REQUEST_NULL), 0x180);
  EXPECT_EQ(MPI_Type_fromint(MPI_Type_c2f(MPI_DOUBLE)), MPI_DOUBLE);
  EXPECT_EQ(MPI_Win_f2c(MPI_Win_toint(MPI_WIN_NULL)), MPI_WIN_NULL);
}

TEST_F(Conversions, AnObjectKeepsOneNumberUntilItIsFreed) {
  MPI_Op operation = new_operation();
  const int number = MPI_Op_toint(operation);
  EXPECT_GE(number, 4096);
  EXPECT_EQ(MPI_Op_c2f(operation), number);
  EXPECT_EQ(MPI_Op_f2c(number), operation);
  MPI_Op_free(&operation);
  int commutes = 0;
  EXPECT_TRUE(fails(MPI_Op_commutative(MPI_Op_fromint(number), &commutes), MPI_ERR_OP, "freed"));
}

TEST_F(Conversions, AnInvalidValueFailsWhereItIsUsed) {
  MPI_Op operation = new_operation();
  for (const int number : {-1, 0, 4095, 1 << 30, MPI_Op_toint(operation)}) {
    EXPECT_TRUE(fails(MPI_Barrier(MPI_Comm_fromint(number)), MPI_ERR_COMM, "not a valid"));
    MPI_Request request = MPI_Request_fromint(number);
    EXPECT_TRUE(fails(MPI_Cancel(&request), MPI_ERR_REQUEST, "not a valid"));
  }
  MPI_Op_free(&operation);
}

TEST_F(Conversions, RequestsWorkThroughTheirNumbersAndGiveThemBack) {
  std::set<int> numbers;
  for (int round = 0; round < 100; ++round) {
    int arrived = -1;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Irecv(&arrived, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
    const int number = MPI_Request_c2f(request);
    numbers.insert(number);
    MPI_Send(&round, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
    request = MPI_Request_f2c(number);
    EXPECT_TRUE(succeeds(MPI_Wait(&request, MPI_STATUS_IGNORE)));
    EXPECT_EQ(arrived, round);
    EXPECT_EQ(MPI_Request_f2c(number), nullptr);
  }
  EXPECT_EQ(numbers.size(), 1);
}

TEST_F(Conversions, TheTableGrowsBeyondItsFirstChunk) {
  std::vector<MPI_Op> operations(140'000);
  std::set<int> numbers;
  for (MPI_Op& operation : operations) numbers.insert(MPI_Op_toint(operation = new_operation()));
  EXPECT_EQ(numbers.size(), operations.size());
  for (MPI_Op& operation : operations) {
    ASSERT_EQ(MPI_Op_fromint(MPI_Op_toint(operation)), operation);
    MPI_Op_free(&operation);
  }
}

TEST_F(Conversions, ThreadsShareTheTable) {
  const auto convert_many = [] {
    std::vector<MPI_Op> operations(2000);
    for (MPI_Op& operation : operations) {
      operation = new_operation();
      MPI_Op_toint(operation);
    }
    for (MPI_Op& operation : operations) {
      EXPECT_EQ(MPI_Op_fromint(MPI_Op_toint(operation)), operation);
      MPI_Op_free(&operation);
    }
  };
  const std::jthread other(convert_many);
  convert_many();
}

TEST_F(Conversions, AStatusSurvivesTheRoundTrip) {
  std::array<int, 3> data{};
  MPI_Status status{};
  MPI_Sendrecv_replace(data.data(), 3, MPI_INT, 0, 7, 0, 7, MPI_COMM_SELF, &status);
  std::array<MPI_Fint, MPI_F_STATUS_SIZE> integers{};
  EXPECT_TRUE(succeeds(MPI_Status_c2f(&status, integers.data())));
  EXPECT_EQ(integers[MPI_F_TAG], 7);
  MPI_Status back{};
  EXPECT_TRUE(succeeds(MPI_Status_f2c(integers.data(), &back)));
  int count = 0;
  MPI_Get_count(&back, MPI_INT, &count);
  EXPECT_EQ(count, 3);
  EXPECT_TRUE(fails(MPI_Status_f2c(MPI_F_STATUS_IGNORE, &back), MPI_ERR_ARG, "f_status"));
}

}  // namespace
}  // namespace mpi_test
