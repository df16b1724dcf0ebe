// The calls whose counts are MPI_Count, and the sends that rely on a posted receive.
#include "mpi/point_to_point/ring.hpp"

namespace point_to_point_test {
namespace {

class LargeCounts : public ForgivingRing {
 protected:
  /// Negative, though its low half is 3.
  static constexpr MPI_Count bad_count = 3 - (MPI_Count{1} << 32);

  /// `send` takes a count, and finds the receive posted.
  template <class Send>
  void expect_delivery(Send send) {
    MPI_Request receive = MPI_REQUEST_NULL;
    MPI_Irecv_c(got.data(), 3, MPI_INT, previous, 0, world, &receive);
    MPI_Barrier(world);
    EXPECT_EQ(send(3), MPI_SUCCESS);
    MPI_Wait(&receive, &status);
    wait(request);
    expect_arrival();
  }

  void expect_arrival() {
    EXPECT_EQ(got, ramp(3, 10 * previous));
    EXPECT_EQ(ints_in(status), 3);
    got.assign(3, -1);
    status = {};
  }

  const Ints own = ramp(3, 10 * me);
  Ints got = Ints(3, -1);
  MPI_Request request = MPI_REQUEST_NULL;
};

TEST_F(LargeCounts, SendsThatDoNotBlock) {
  for (const auto start : {MPI_Isend_c, MPI_Issend_c, MPI_Irsend_c}) {
    const auto send = [&](MPI_Count count) {
      return start(own.data(), count, MPI_INT, next, 0, world, &request);
    };
    EXPECT_EQ(class_of(send(bad_count)), MPI_ERR_COUNT);
    expect_delivery(send);
  }
}

TEST_F(LargeCounts, ReadySends) {
  expect_delivery([&](int count) { return MPI_Rsend(own.data(), count, MPI_INT, next, 0, world); });
  expect_delivery(
      [&](int count) { return MPI_Irsend(own.data(), count, MPI_INT, next, 0, world, &request); });
  expect_delivery([&](int count) {
    MPI_Rsend_init(own.data(), count, MPI_INT, next, 0, world, &request);
    return MPI_Start(&request);
  });
  MPI_Request_free(&request);
}

TEST_F(LargeCounts, BufferedSends) {
  std::array<char, 2 * (MPI_BSEND_OVERHEAD + 12)> room{};
  const auto send_both_ways = [&] {
    expect_delivery(
        [&](int count) { return MPI_Bsend_c(own.data(), count, MPI_INT, next, 0, world); });
    expect_delivery([&](int count) {
      return MPI_Ibsend_c(own.data(), count, MPI_INT, next, 0, world, &request);
    });
  };
  using Detached = std::pair<void*, MPI_Count>;
  Detached of_process;
  MPI_Buffer_attach_c(room.data(), room.size());
  send_both_ways();
  MPI_Buffer_detach_c(&of_process.first, &of_process.second);
  EXPECT_EQ(of_process, Detached(room.data(), room.size()));
  Detached of_world;
  MPI_Comm_attach_buffer_c(world, room.data(), room.size());
  send_both_ways();
  MPI_Comm_detach_buffer_c(world, &of_world.first, &of_world.second);
  EXPECT_EQ(of_world, of_process);
}

TEST_F(LargeCounts, MatchedAndPersistentReceives) {
  std::array sends{start_send(own, 0), start_send(own, 0), start_send(own, 0)};
  MPI_Message message = MPI_MESSAGE_NULL;
  MPI_Mprobe(previous, 0, world, &message, MPI_STATUS_IGNORE);
  MPI_Mrecv_c(got.data(), 3, MPI_INT, &message, &status);
  expect_arrival();
  MPI_Mprobe(previous, 0, world, &message, MPI_STATUS_IGNORE);
  MPI_Imrecv_c(got.data(), 3, MPI_INT, &message, &request);
  MPI_Wait(&request, &status);
  expect_arrival();
  EXPECT_EQ(class_of(MPI_Recv_init_c(got.data(), bad_count, MPI_INT, previous, 0, world, &request)),
            MPI_ERR_COUNT);
  MPI_Recv_init_c(got.data(), 3, MPI_INT, previous, 0, world, &request);
  MPI_Start(&request);
  MPI_Wait(&request, &status);
  expect_arrival();
  MPI_Request_free(&request);
  MPI_Waitall(3, sends.data(), MPI_STATUSES_IGNORE);
}

TEST_F(LargeCounts, Exchanges) {
  MPI_Sendrecv_c(own.data(), 3, MPI_INT, next, 0, got.data(), 3, MPI_INT, previous, 0, world,
                 &status);
  expect_arrival();
  MPI_Isendrecv_c(own.data(), 3, MPI_INT, next, 0, got.data(), 3, MPI_INT, previous, 0, world,
                  &request);
  MPI_Wait(&request, &status);
  expect_arrival();
  got = own;
  EXPECT_EQ(class_of(MPI_Sendrecv_replace_c(got.data(), bad_count, MPI_INT, next, 0, previous, 0,
                                            world, &status)),
            MPI_ERR_COUNT);
  MPI_Sendrecv_replace_c(got.data(), 3, MPI_INT, next, 0, previous, 0, world, &status);
  expect_arrival();
}

}  // namespace
}  // namespace point_to_point_test
