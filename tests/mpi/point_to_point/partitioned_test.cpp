#include <algorithm>
#include <array>
#include <climits>
#include <span>

#include "mpi/world.hpp"
#include "ring.hpp"
#include "settings/settings.hpp"

namespace point_to_point_test {
namespace {

using mpi_test::fails;
using mpi_test::succeeds;

/// In ints: a multiple of every count of partitions here, and long even when it is cut in 12.
constexpr int short_whole = 3 * 4 * 5 * 7;
constexpr int long_whole = 300 * short_whole;

class Partitioned : public ForgivingRing {
 protected:
  ~Partitioned() override {
    for (MPI_Request& request : made_) EXPECT_TRUE(succeeds(MPI_Request_free(&request)));
  }

  MPI_Request make_send(const int* data, int partitions, int whole, MPI_Datatype type = MPI_INT) {
    MPI_Request& request = made_.emplace_back();
    EXPECT_TRUE(succeeds(MPI_Psend_init(data, partitions, whole / partitions, type, next, tag,
                                        world, MPI_INFO_NULL, &request)));
    return request;
  }

  MPI_Request make_receive(int* into, int partitions, int whole, MPI_Datatype type = MPI_INT) {
    MPI_Request& request = made_.emplace_back();
    EXPECT_TRUE(succeeds(MPI_Precv_init(into, partitions, whole / partitions, type, previous, tag,
                                        world, MPI_INFO_NULL, &request)));
    return request;
  }

  static bool has_arrived(MPI_Request request, int partition) {
    int flag = -1;
    EXPECT_TRUE(succeeds(MPI_Parrived(request, partition, &flag)));
    return flag != 0;
  }

  static void await_arrival(MPI_Request request, int partition) {
    while (!has_arrived(request, partition)) {
    }
  }

  /// Afterwards the previous rank has handled all that we had sent it.
  void meet_previous() const {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Issend(nullptr, 0, MPI_INT, previous, 98, world, &request);
    MPI_Recv(nullptr, 0, MPI_INT, next, 98, world, MPI_STATUS_IGNORE);
    wait(request);
  }

  /// Partitions are marked before the receiver starts, after that, or half and half.
  void run_round(MPI_Request send, int partitions, MPI_Request receipt, int round) {
    const int early = round % 3 * partitions / 2;
    MPI_Start(&send);
    for (int partition = 0; partition < early; ++partition) MPI_Pready(partition, send);
    MPI_Barrier(world);
    MPI_Start(&receipt);
    meet_previous();
    for (int partition = partitions - 1; partition >= early; --partition)
      EXPECT_TRUE(succeeds(MPI_Pready(partition, send)));
    EXPECT_TRUE(succeeds(MPI_Wait(&receipt, &status)));
    wait(send);
  }

  static constexpr int tag = 7;

 private:
  std::vector<MPI_Request> made_;
};

TEST_F(Partitioned, TheTwoSidesMayBeCutDifferently) {
  for (const int whole : {short_whole, long_whole}) {
    for (const auto& [sent, received] : {std::pair{1, 1}, {3, 7}, {140, 4}, {2, 210}}) {
      Ints data(whole);
      Ints into(whole);
      MPI_Request send = make_send(data.data(), sent, whole);
      MPI_Request receipt = make_receive(into.data(), received, whole);
      for (int round = 0; round < 3; ++round) {
        std::iota(data.begin(), data.end(), me + round);
        run_round(send, sent, receipt, round);
        EXPECT_TRUE(into == ramp(whole, previous + round)) << sent << ' ' << round;
        EXPECT_EQ(ints_in(status), whole);
        EXPECT_EQ(status.MPI_SOURCE, previous);
        EXPECT_EQ(status.MPI_TAG, tag);
      }
    }
  }
}

TEST_F(Partitioned, EitherSideMayHaveGapsOrLieInSharedMemory) {
  MPI_Datatype spaced = MPI_DATATYPE_NULL;
  MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &spaced);
  MPI_Type_commit(&spaced);
  int* allocated = nullptr;
  MPI_Alloc_mem(2 * sizeof(int) * long_whole, MPI_INFO_NULL, &allocated);
  Ints data(std::size_t{2} * long_whole);
  Ints own(data.size());
  for (const std::span<int> into : {std::span(own), std::span(allocated, own.size())}) {
    for (const auto& [from, to] :
         {std::pair<std::size_t, std::size_t>{1, 1}, {2, 1}, {1, 2}, {2, 2}}) {
      MPI_Request send = make_send(data.data(), 4, long_whole, from == 1 ? MPI_INT : spaced);
      MPI_Request receipt = make_receive(into.data(), 3, long_whole, to == 1 ? MPI_INT : spaced);
      std::iota(data.begin(), data.end(), me);
      std::ranges::fill(into, -1);
      run_round(send, 4, receipt, 1);
      Ints expected(into.size(), -1);
      for (std::size_t index = 0; index < long_whole; ++index)
        expected[index * to] = previous + static_cast<int>(index * from);
      EXPECT_TRUE(std::ranges::equal(into, expected)) << from << ' ' << to;
    }
  }
  MPI_Type_free(&spaced);
  MPI_Free_mem(allocated);
}

TEST_F(Partitioned, APartitionArrivesWhileOthersAreNotReady) {
  for (const int whole : {short_whole, long_whole}) {
    const Ints data = ramp(whole, me);
    Ints into(whole, -1);
    std::array both{make_send(data.data(), 3, whole), make_receive(into.data(), 4, whole)};
    const auto [send, receipt] = both;
    EXPECT_TRUE(has_arrived(receipt, 0)) << "while it is inactive";
    MPI_Startall(2, both.data());
    MPI_Pready(2, send);
    await_arrival(receipt, 3);
    EXPECT_EQ(into.back(), previous + whole - 1);
    EXPECT_EQ(into.front(), -1);
    EXPECT_FALSE(has_arrived(receipt, 2)) << "of which a third has come";
    for (MPI_Request request : both) {
      MPI_Request_get_status(request, &value, MPI_STATUS_IGNORE);
      EXPECT_EQ(value, 0);
    }
    MPI_Barrier(world);
    const std::array rest{1, 0};
    MPI_Pready_list(2, rest.data(), send);
    for (int partition = 0; partition < 4; ++partition) await_arrival(receipt, partition);
    EXPECT_TRUE(into == ramp(whole, previous));
    while (!test(both[0])) {
    }
    wait(both[1]);
  }
  EXPECT_TRUE(has_arrived(MPI_REQUEST_NULL, 0));
}

TEST_F(Partitioned, ASenderMayBeReadyBeforeTheReceiveIsMade) {
  const Ints data = ramp(long_whole, me);
  MPI_Request send = make_send(data.data(), 210, long_whole);
  MPI_Start(&send);
  MPI_Pready_range(60, 209, send);
  MPI_Pready_range(0, 59, send);
  MPI_Barrier(world);
  Ints into(long_whole);
  MPI_Request receipt = make_receive(into.data(), 5, long_whole);
  MPI_Start(&receipt);
  wait(receipt);
  wait(send);
  EXPECT_TRUE(into == ramp(long_whole, previous));
}

TEST_F(Partitioned, RoundsThatNothingElseSeparatesStayApart) {
  Ints data(6);
  Ints into(6);
  std::array both{make_send(data.data(), 3, 6), make_receive(into.data(), 2, 6)};
  for (int round = 0; round < 300; ++round) {
    MPI_Startall(2, both.data());
    std::iota(data.begin(), data.end(), round + me);
    for (const int partition : {1, 0, 2}) MPI_Pready(partition, both[0]);
    MPI_Waitall(2, both.data(), MPI_STATUSES_IGNORE);
    EXPECT_EQ(into, ramp(6, round + previous));
  }
}

TEST_F(Partitioned, TheyMatchOnlyEachOtherInTheOrderOfTheirMaking) {
  const std::array data{10, 11, 12};
  std::array into{-1, -1, -1};
  MPI_Request ordinary = MPI_REQUEST_NULL;
  MPI_Irecv(&into[2], 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, world, &ordinary);
  MPI_Request unused = MPI_REQUEST_NULL;
  MPI_Psend_init(&data[2], 1, 1, MPI_INT, next, tag, world, MPI_INFO_NULL, &unused);
  MPI_Request_free(&unused);
  std::array sends{make_send(data.data(), 1, 1), make_send(&data[1], 1, 1)};
  MPI_Barrier(world);
  MPI_Precv_init(&value, 1, 1, MPI_INT, previous, tag, world, MPI_INFO_NULL, &unused);
  MPI_Request_free(&unused);
  std::array receipts{make_receive(into.data(), 1, 1), make_receive(&into[1], 1, 1)};
  for (const int index : {1, 0}) {
    MPI_Start(&sends.at(index));
    MPI_Pready(0, sends.at(index));
  }
  MPI_Startall(2, receipts.data());
  MPI_Waitall(2, receipts.data(), MPI_STATUSES_IGNORE);
  MPI_Waitall(2, sends.data(), MPI_STATUSES_IGNORE);
  EXPECT_FALSE(test(ordinary));
  MPI_Barrier(world);
  MPI_Send(&data[2], 1, MPI_INT, next, tag, world);
  wait(ordinary);
  EXPECT_EQ(into, data);
}

TEST_F(Partitioned, AnEmptyMessageStillWaitsForEveryPartition) {
  std::array both{make_send(nullptr, 2, 0), make_receive(nullptr, 3, 0)};
  for (int round = 0; round < 2; ++round) {
    MPI_Startall(2, both.data());
    MPI_Pready(0, both[0]);
    MPI_Barrier(world);
    EXPECT_FALSE(has_arrived(both[1], 2));
    EXPECT_FALSE(test(both[1]));
    MPI_Barrier(world);
    MPI_Pready(1, both[0]);
    await_arrival(both[1], 2);
    MPI_Wait(&both[1], &status);
    EXPECT_EQ(ints_in(status), 0);
    wait(both[0]);
  }
}

TEST_F(Partitioned, NobodyIsAPeerToo) {
  next = previous = MPI_PROC_NULL;
  Ints data = ramp(4, 0);
  std::array both{make_send(data.data(), 2, 4), make_receive(data.data(), 2, 4)};
  MPI_Startall(2, both.data());
  EXPECT_TRUE(succeeds(MPI_Pready_range(0, 1, both[0])));
  EXPECT_TRUE(has_arrived(both[1], 1));
  wait(both[0]);
  MPI_Wait(&both[1], &status);
  EXPECT_EQ(status.MPI_SOURCE, MPI_PROC_NULL);
  EXPECT_EQ(ints_in(status), 0);
}

TEST_F(Partitioned, TheyCrossAnIntercommunicatorThatHasBeenFreed) {
  if (ranks == 1) GTEST_SKIP() << "it needs two groups";
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm inter = MPI_COMM_NULL;
  MPI_Comm_split(world, me == 0 ? 0 : 1, -me, &half);
  MPI_Intercomm_create(half, 0, world, me == 0 ? ranks - 1 : 0, 0, &inter);
  const bool takes_part = me == 0 || me == ranks - 1;
  next = previous = takes_part ? 0 : MPI_PROC_NULL;
  world = inter;
  const Ints data = ramp(short_whole, me);
  Ints into(short_whole, -1);
  std::array both{make_send(data.data(), 4, short_whole),
                  make_receive(into.data(), 7, short_whole)};
  MPI_Comm_free(&inter);
  MPI_Comm_free(&half);
  MPI_Startall(2, both.data());
  MPI_Pready_range(0, 3, both[0]);
  MPI_Waitall(2, both.data(), MPI_STATUSES_IGNORE);
  EXPECT_EQ(into, takes_part ? ramp(short_whole, ranks - 1 - me) : Ints(short_whole, -1));
}

TEST_F(Partitioned, UnequalSizesNeverWriteBeyondTheReceive) {
  const Ints data = ramp(long_whole, me);
  for (const bool is_too_long : {true, false}) {
    constexpr int half = long_whole / 2;
    Ints into(long_whole, -1);
    std::array both{make_send(data.data(), 3, is_too_long ? long_whole : half),
                    make_receive(into.data(), 4, is_too_long ? half : long_whole)};
    MPI_Startall(2, both.data());
    for (const int partition : {2, 1, 0}) MPI_Pready(partition, both[0]);
    await_arrival(both[1], 3);
    const int short_class = isomer::settings().check ? MPI_ERR_COUNT : MPI_SUCCESS;
    EXPECT_EQ(class_of(MPI_Wait(&both[1], &status)), is_too_long ? MPI_ERR_TRUNCATE : short_class);
    wait(both[0]);
    Ints expected = ramp(half, previous);
    expected.resize(long_whole, -1);
    EXPECT_TRUE(into == expected);
  }
}

TEST_F(Partitioned, BadArgumentsMakeNoRequest) {
  MPI_Request request = MPI_REQUEST_NULL;
  const auto make = [&](int partitions, MPI_Count count, int source, int wanted_tag) {
    return MPI_Precv_init(&value, partitions, count, MPI_INT, source, wanted_tag, world,
                          MPI_INFO_NULL, &request);
  };
  EXPECT_TRUE(fails(make(0, 1, 0, 0), MPI_ERR_ARG, "partitions 0 is not positive"));
  EXPECT_TRUE(fails(make(1, -1, 0, 0), MPI_ERR_COUNT, "count -1"));
  EXPECT_TRUE(fails(make(4, LLONG_MAX / 2, 0, 0), MPI_ERR_COUNT, "4 partitions of"));
  EXPECT_TRUE(fails(make(1, 1, MPI_ANY_SOURCE, 0), MPI_ERR_RANK, "cannot be MPI_ANY_SOURCE"));
  EXPECT_TRUE(fails(make(1, 1, 0, MPI_ANY_TAG), MPI_ERR_TAG, "cannot be MPI_ANY_TAG"));
  EXPECT_TRUE(fails(MPI_Psend_init(&value, 1, 1, MPI_INT, ranks, 0, world, MPI_INFO_NULL, &request),
                    MPI_ERR_RANK, "destination"));
  EXPECT_EQ(request, MPI_REQUEST_NULL);
  EXPECT_TRUE(fails(MPI_Pready(0, request), MPI_ERR_REQUEST, "MPI_REQUEST_NULL"));
  MPI_Send_init(&value, 1, MPI_INT, next, 0, world, &request);
  EXPECT_TRUE(fails(MPI_Pready(0, request), MPI_ERR_REQUEST, "not made by MPI_Psend_init"));
  MPI_Request_free(&request);
}

TEST_F(Partitioned, AMisusedRequestIsLeftAsItWas) {
  const Ints data = ramp(140, me);
  Ints into(140);
  std::array both{make_send(data.data(), 140, 140), make_receive(into.data(), 2, 140)};
  auto [send, receipt] = both;
  EXPECT_TRUE(fails(MPI_Pready(0, send), MPI_ERR_REQUEST, "has not been started"));
  MPI_Startall(2, both.data());
  EXPECT_TRUE(fails(MPI_Pready(0, receipt), MPI_ERR_REQUEST, "not made by MPI_Psend_init"));
  EXPECT_TRUE(fails(MPI_Parrived(send, 0, &value), MPI_ERR_REQUEST, "not made by MPI_Precv_init"));
  EXPECT_TRUE(fails(MPI_Parrived(receipt, 2, &value), MPI_ERR_ARG, "partitions 0 to 1"));
  EXPECT_TRUE(fails(MPI_Pready(-1, send), MPI_ERR_ARG, "partition -1 is out of range"));
  EXPECT_TRUE(fails(MPI_Pready_range(0, 140, send), MPI_ERR_ARG, "partition 140 is out of range"));
  EXPECT_TRUE(fails(MPI_Pready_range(2, 1, send), MPI_ERR_ARG, "partition_low 2 is above"));
  EXPECT_TRUE(fails(MPI_Pready_list(1, nullptr, send), MPI_ERR_ARG, "null pointer"));
  EXPECT_TRUE(fails(MPI_Pready_list(-1, &value, send), MPI_ERR_ARG, "length -1"));
  EXPECT_TRUE(succeeds(MPI_Pready(130, send)));
  EXPECT_TRUE(fails(MPI_Pready_range(0, 139, send), MPI_ERR_ARG, "partition 130 is marked ready"));
  const std::array twice{5, 70, 5};
  EXPECT_TRUE(fails(MPI_Pready_list(3, twice.data(), send), MPI_ERR_ARG, "partition 5 is marked"));
  EXPECT_TRUE(fails(MPI_Cancel(&receipt), MPI_ERR_REQUEST, "cannot be cancelled"));
  EXPECT_TRUE(fails(MPI_Request_free(&send), MPI_ERR_REQUEST, "cannot be freed"));
  MPI_Barrier(world);
  EXPECT_TRUE(succeeds(MPI_Pready_range(0, 129, send)));
  EXPECT_TRUE(succeeds(MPI_Pready_range(131, 139, send)));
  MPI_Waitall(2, both.data(), MPI_STATUSES_IGNORE);
  EXPECT_EQ(into, ramp(140, previous));
}

}  // namespace
}  // namespace point_to_point_test
