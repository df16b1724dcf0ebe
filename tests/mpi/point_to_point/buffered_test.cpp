#include <unistd.h>

#include "mpi/point_to_point/ring.hpp"

namespace point_to_point_test {
namespace {

class Buffered : public ForgivingRing {
 protected:
  static constexpr int room_for_one = long_length * int{sizeof(int)} + MPI_BSEND_OVERHEAD;

  int send(int first, int tag) const {
    return MPI_Bsend(ramp(long_length, first).data(), long_length, MPI_INT, next, tag, world);
  }

  std::vector<char> space = std::vector<char>(room_for_one);
  void* detached = nullptr;
};

TEST_F(Buffered, SendsReturnBeforeTheirReceivesAndKeepTheirOrder) {
  MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0);
  for (const int length : lengths) {
    const auto data = ramp(length, me);
    MPI_Request request = start_send(data, 1, MPI_Ibsend);
    EXPECT_TRUE(test(request));
  }
  MPI_Barrier(world);
  for (const int length : lengths) EXPECT_TRUE(receive(length, 1) == ramp(length, previous));
  MPI_Buffer_detach(&detached, &value);
  EXPECT_EQ(detached, MPI_BUFFER_AUTOMATIC);
}

TEST_F(Buffered, AFullBufferRefusesUntilItIsFlushed) {
  MPI_Buffer_attach(space.data(), room_for_one);
  for (const int round : {0, 1}) {
    EXPECT_EQ(send(round, 2), MPI_SUCCESS);
    EXPECT_EQ(send(-1, 2), MPI_ERR_BUFFER);
    MPI_Barrier(world);
    EXPECT_TRUE(receive(long_length, 2) == ramp(long_length, round));
    MPI_Buffer_flush();
  }
  MPI_Count size = 0;
  MPI_Buffer_detach_c(&detached, &size);
  EXPECT_EQ(detached, space.data());
  EXPECT_EQ(size, room_for_one);
}

TEST_F(Buffered, AllOfABufferIsFreeOnceItsMessagesAreKnownToBeReceived) {
  if (next == me) GTEST_SKIP() << "it takes two ranks";
  constexpr int parts = 100;  // more than one poll handles
  constexpr int part = 10'000;
  std::vector<int> data(std::size_t{parts} * part);
  space.resize(data.size() * sizeof(int) + std::size_t{parts} * MPI_BSEND_OVERHEAD);
  MPI_Buffer_attach(space.data(), static_cast<int>(space.size()));
  // With a lane, the receiver's message overtakes its word of each receipt.
  for (int greeting = 0; greeting < 20; ++greeting) {
    MPI_Sendrecv(nullptr, 0, MPI_INT, previous, 7, nullptr, 0, MPI_INT, next, 7, world,
                 MPI_STATUS_IGNORE);
  }
  for (int round = 0; round < 3; ++round) {
    if (me == 0) {
      for (int sent = 0; sent < parts; ++sent) MPI_Bsend(data.data(), part, MPI_INT, 1, 6, world);
      usleep(50'000);  // meanwhile word that each was received piles up
      MPI_Recv(nullptr, 0, MPI_INT, 1, 7, world, MPI_STATUS_IGNORE);
      ASSERT_EQ(MPI_Bsend(data.data(), parts * part, MPI_INT, 1, 6, world), MPI_SUCCESS);
    } else if (me == 1) {
      usleep(15'000);
      for (int taken = 0; taken < parts; ++taken)
        MPI_Recv(data.data(), part, MPI_INT, 0, 6, world, MPI_STATUS_IGNORE);
      MPI_Send(nullptr, 0, MPI_INT, 0, 7, world);
      usleep(60'000);
      MPI_Recv(data.data(), parts * part, MPI_INT, 0, 6, world, MPI_STATUS_IGNORE);
    }
    MPI_Barrier(world);
  }
  MPI_Buffer_detach(&detached, &value);
}

TEST_F(Buffered, AFlushWaitsForEarlierMessagesOnly) {
  MPI_Comm_attach_buffer(world, MPI_BUFFER_AUTOMATIC, 0);
  std::array<MPI_Request, 2> flushes{};
  send(0, 3);
  MPI_Comm_iflush_buffer(world, flushes.data());
  send(0, 4);
  MPI_Comm_iflush_buffer(world, &flushes[1]);
  for (const int index : {0, 1}) {
    EXPECT_FALSE(test(flushes.at(index)));
    MPI_Barrier(world);
    receive(long_length, 3 + index);
    wait(flushes.at(index));
  }
  MPI_Comm_detach_buffer(world, &detached, &value);
}

TEST_F(Buffered, ACommunicatorsBufferIsUsedInsteadOfTheProcesss) {
  MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0);
  MPI_Comm_attach_buffer(world, space.data(), 100);
  EXPECT_EQ(send(0, 5), MPI_ERR_BUFFER);
  MPI_Comm_detach_buffer(world, &detached, &value);
  EXPECT_EQ(value, 100);
  EXPECT_EQ(send(0, 5), MPI_SUCCESS);
  MPI_Request flush = MPI_REQUEST_NULL;
  MPI_Buffer_iflush(&flush);
  EXPECT_FALSE(test(flush));
  MPI_Comm_flush_buffer(world);  // it has none, so there is nothing to wait for
  MPI_Barrier(world);
  receive(long_length, 5);
  MPI_Buffer_detach(&detached, &value);
  wait(flush);
}

TEST_F(Buffered, MissingAndBadBuffersAreRefused) {
  EXPECT_EQ(send(0, 6), MPI_ERR_BUFFER);
  EXPECT_EQ(MPI_Buffer_attach(space.data(), -1), MPI_ERR_ARG);
  EXPECT_EQ(MPI_Buffer_attach(nullptr, 1), MPI_ERR_BUFFER);
  MPI_Buffer_attach(space.data(), 1);
  EXPECT_EQ(MPI_Buffer_attach(space.data(), 1), MPI_ERR_BUFFER);
  EXPECT_EQ(MPI_Buffer_detach(nullptr, &value), MPI_ERR_ARG);
  for (void* const expected : std::array<void*, 2>{space.data(), nullptr}) {
    MPI_Buffer_detach(&detached, &value);
    EXPECT_EQ(detached, expected);
  }
}

}  // namespace
}  // namespace point_to_point_test
