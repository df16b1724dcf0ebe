// Cancelling sends. What needs an absent or finalizing receiver is in jobs_test.cpp.
#include <array>
#include <vector>

#include "ring.hpp"

namespace point_to_point_test {
namespace {

class Cancelling : public ForgivingRing {
 protected:
  static bool was_cancelled(MPI_Request& request) {
    MPI_Status result{};
    EXPECT_EQ(MPI_Wait(&request, &result), MPI_SUCCESS);
    int flag = -1;
    MPI_Test_cancelled(&result, &flag);
    return flag == 1;
  }

  static bool try_cancel(MPI_Request& request) {
    EXPECT_EQ(MPI_Cancel(&request), MPI_SUCCESS);
    return was_cancelled(request);
  }

  /// Tells the next rank `told`, behind all that we have sent it, and gives what we are told.
  Ints pass_on(const Ints& told) const {
    MPI_Request request = start_send(told, 99);
    Ints heard = receive(static_cast<int>(told.size()), 99);
    wait(request);
    return heard;
  }

  /// No rank goes on to receive or send before every rank has looked.
  void expect_nothing_left() const {
    pass_on({});
    int found = -1;
    MPI_Iprobe(previous, MPI_ANY_TAG, world, &found, MPI_STATUS_IGNORE);
    EXPECT_EQ(found, 0);
    MPI_Barrier(world);
  }
};

TEST_F(Cancelling, ASendThatAwaitsItsMatchIsTakenBack) {
  for (const int length : lengths) {
    const Ints data = ramp(length, me);
    MPI_Request request = start_send(data, 1, MPI_Issend);
    EXPECT_TRUE(try_cancel(request)) << length;
  }
  const Ints data = ramp(long_length, me);
  MPI_Request request = start_send(data, 1);
  MPI_Cancel(&request);
  EXPECT_TRUE(try_cancel(request)) << "asked twice";
  expect_nothing_left();
}

TEST_F(Cancelling, OnlyTheNamedOneOfEqualMessagesGoes) {
  for (const int length : {1, long_length}) {
    const std::array data{ramp(length, 0), ramp(length, 1), ramp(length, 2)};
    std::array<MPI_Request, 3> requests{};
    for (int index = 0; index < 3; ++index)
      requests.at(index) = start_send(data.at(index), 1, MPI_Issend);
    EXPECT_TRUE(try_cancel(requests[1]));
    MPI_Barrier(world);
    EXPECT_EQ(receive(length, 1), data[0]);
    EXPECT_EQ(receive(length, 1), data[2]);
    EXPECT_FALSE(was_cancelled(requests[0]));
    EXPECT_FALSE(was_cancelled(requests[2]));
    expect_nothing_left();
  }
}

TEST_F(Cancelling, ASendWhoseReceiveIsPostedIsDelivered) {
  for (const int length : {1, long_length}) {
    const Ints data = ramp(length, me);
    Ints into(length, -1);
    MPI_Request receipt = start_receive(into, 1);
    MPI_Barrier(world);
    MPI_Request request = start_send(data, 1, MPI_Issend);
    const bool is_cancelled = try_cancel(request);  // only if it was still queued
    if (is_cancelled) MPI_Send(data.data(), length, MPI_INT, next, 1, world);
    wait(receipt);
    EXPECT_EQ(into, ramp(length, previous));
    expect_nothing_left();
  }
}

TEST_F(Cancelling, ASendThatAProbeHasClaimedCompletesBeforeItsReceive) {
  for (const bool receives_late : {true, false}) {
    for (const int length : lengths) {
      Ints data = ramp(length, me);
      MPI_Request request = start_send(data, 1, MPI_Issend);
      MPI_Message message = MPI_MESSAGE_NULL;
      MPI_Mprobe(previous, 1, world, &message, MPI_STATUS_IGNORE);
      MPI_Barrier(world);
      MPI_Cancel(&request);
      if (receives_late) {
        EXPECT_FALSE(was_cancelled(request));
        data.assign(data.size(), -2);
        MPI_Barrier(world);
      } else {
        pass_on({});  // the copy has begun, and a long one may not be full yet
      }
      Ints into(length, -1);
      MPI_Mrecv(into.data(), length, MPI_INT, &message, &status);
      EXPECT_TRUE(into == ramp(length, previous)) << length;
      EXPECT_EQ(ints_in(status), length);
      EXPECT_FALSE(was_cancelled(request));
    }
  }
}

/// More than a lane or an inbox holds, so that many are still queued.
TEST_F(Cancelling, EachOfAFloodIsEitherCancelledOrReceived) {
  constexpr int messages = 600;
  const auto length_of = [](int index) { return index % 50 == 0 ? long_length : 2000; };
  std::vector<Ints> data(messages);
  for (int index = 0; index < messages; ++index) data[index] = ramp(length_of(index), index);
  std::vector<MPI_Request> requests(messages);
  for (int index = 0; index < messages; ++index)
    requests[index] = start_send(data[index], 1, index % 3 == 0 ? MPI_Issend : MPI_Isend);
  for (int index = 0; index < messages; index += 2) MPI_Cancel(&requests[index]);
  Ints cancelled(messages, 0);
  for (int index = 0; index < messages; index += 2) {
    cancelled[index] = was_cancelled(requests[index]) ? 1 : 0;
    EXPECT_TRUE(cancelled[index] == 1 || index % 3 != 0) << index;
  }
  const Ints missing = pass_on(cancelled);
  for (int index = 0; index < messages; ++index) {
    if (missing[index] != 0) continue;
    EXPECT_EQ(receive(length_of(index), 1), data[index]) << index;
  }
  MPI_Waitall(messages, requests.data(), MPI_STATUSES_IGNORE);
  expect_nothing_left();
}

TEST_F(Cancelling, APersistentSendStartsAfresh) {
  const Ints data = ramp(long_length, me);
  MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0);
  for (const auto make : {MPI_Send_init, MPI_Ssend_init, MPI_Bsend_init}) {
    MPI_Request request = MPI_REQUEST_NULL;
    make(data.data(), long_length, MPI_INT, next, 1, world, &request);
    for (int round = 0; round < 2; ++round) {
      MPI_Start(&request);
      EXPECT_TRUE(try_cancel(request));
      EXPECT_FALSE(try_cancel(request)) << "while it is inactive";
      expect_nothing_left();
      MPI_Start(&request);
      EXPECT_EQ(receive(long_length, 1), ramp(long_length, previous));
      EXPECT_FALSE(was_cancelled(request));
    }
    MPI_Request_free(&request);
  }
  void* detached = nullptr;
  MPI_Buffer_detach(&detached, &value);
}

TEST_F(Cancelling, ABufferedSendGivesItsRoomBack) {
  const Ints data = ramp(long_length, me);
  Ints room(long_length);
  MPI_Buffer_attach(room.data(), long_length * sizeof(int));
  for (int round = 0; round < 3; ++round) {
    MPI_Request request = MPI_REQUEST_NULL;
    EXPECT_EQ(MPI_Ibsend(data.data(), long_length, MPI_INT, next, 1, world, &request), MPI_SUCCESS);
    EXPECT_TRUE(try_cancel(request));
  }
  void* detached = nullptr;
  MPI_Buffer_detach(&detached, &value);
  expect_nothing_left();
}

TEST_F(Cancelling, ARequestMayBeFreedInsteadOfAwaited) {
  static const Ints data = ramp(long_length, 0);
  MPI_Request request = start_send(data, 1);
  MPI_Cancel(&request);
  MPI_Request_free(&request);
  expect_nothing_left();
}

}  // namespace
}  // namespace point_to_point_test
