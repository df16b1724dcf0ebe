#include <algorithm>
#include <random>

#include "mpi/point_to_point/ring.hpp"
#include "support/checked.hpp"

namespace point_to_point_test {
namespace {

using Messages = Ring;

TEST_F(Messages, ArriveWhetherTheirReceiveComesFirstOrLast) {
  for (const int length : lengths) {
    for (auto* const call : {MPI_Isend, MPI_Issend}) {
      const Ints out = ramp(length, me);
      Ints in(length + 1, -1);
      MPI_Request receiving = start_receive(in, 1);
      MPI_Barrier(world);
      std::array sending{start_send(out, 1, call), start_send(out, 2, call)};
      MPI_Status status;
      MPI_Wait(&receiving, &status);
      EXPECT_EQ(ints_in(status), length);
      EXPECT_EQ(in.back(), -1);
      in.pop_back();
      EXPECT_TRUE(in == ramp(length, previous)) << length;

      MPI_Probe(MPI_ANY_SOURCE, 2, world, &status);
      EXPECT_EQ(ints_in(status), length);
      EXPECT_EQ(status.MPI_SOURCE, previous);
      EXPECT_TRUE(receive(length, MPI_ANY_TAG, &status) == in) << length;
      EXPECT_EQ(status.MPI_TAG, 2);
      MPI_Waitall(2, sending.data(), MPI_STATUSES_IGNORE);
    }
  }
}

TEST_F(Messages, BlockingSendsReachPostedReceives) {
  for (const int length : lengths) {
    for (auto* const call : {MPI_Send_c, MPI_Ssend_c, MPI_Rsend_c}) {
      Ints in(length);
      MPI_Request receiving = start_receive(in, 1);
      MPI_Barrier(world);
      call(ramp(length, me).data(), length, MPI_INT, next, 1, world);
      wait(receiving);
      EXPECT_TRUE(in == ramp(length, previous)) << length;
    }
  }
}

TEST_F(Messages, SendrecvShiftsARingWithAndWithoutASecondBuffer) {
  for (const int length : lengths) {
    Ints in(length);
    MPI_Status status;
    MPI_Sendrecv(ramp(length, me).data(), length, MPI_INT, next, 3, in.data(), length, MPI_INT,
                 previous, 3, world, &status);
    EXPECT_TRUE(in == ramp(length, previous)) << length;
    MPI_Sendrecv_replace(in.data(), length, MPI_INT, previous, 4, next, 4, world, &status);
    EXPECT_TRUE(in == ramp(length, me)) << length;
    EXPECT_EQ(status.MPI_SOURCE, next);
  }
}

TEST_F(Messages, ASynchronousSendWaitsForItsReceive) {
  MPI_Request sending = start_send({}, 1, MPI_Issend);
  MPI_Probe(previous, 1, world, MPI_STATUS_IGNORE);
  MPI_Barrier(world);
  int done = 1;
  MPI_Test(&sending, &done, MPI_STATUS_IGNORE);
  EXPECT_EQ(done, 0);
  MPI_Barrier(world);
  receive(0, 1);
  wait(sending);
}

TEST_F(Messages, ABlockingReceiveDoesNotOvertakeAPostedOne) {
  SKIP_UNDER_STRICT("its sends count on being buffered");
  for (int round = 0; round < 200; ++round) {
    int first = -1;
    MPI_Request posted = MPI_REQUEST_NULL;
    MPI_Irecv(&first, 1, MPI_INT, round % 2 == 0 ? previous : MPI_ANY_SOURCE,
              round % 3 == 0 ? MPI_ANY_TAG : 1, world, &posted);
    for (const int value : {1, 2}) MPI_Send(&value, 1, MPI_INT, next, 1, world);
    EXPECT_EQ(receive(1, round % 5 == 0 ? MPI_ANY_TAG : 1), Ints{2});
    wait(posted);
    EXPECT_EQ(first, 1);
  }
}

TEST_F(Messages, CommunicatorsDoNotShareThem) {
  SKIP_UNDER_STRICT("its sends count on being buffered");
  const int value = 7;
  MPI_Send(&value, 1, MPI_INT, 0, 1, MPI_COMM_SELF);
  int found = 1;
  MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, world, &found, MPI_STATUS_IGNORE);
  EXPECT_EQ(found, 0);
  int got = 0;
  MPI_Status status;
  MPI_Recv(&got, 1, MPI_INT, MPI_ANY_SOURCE, 1, MPI_COMM_SELF, &status);
  EXPECT_EQ(got, value);
  EXPECT_EQ(status.MPI_SOURCE, 0);
}

TEST_F(Messages, AMatchedProbeHidesItsMessageFromOtherReceives) {
  const Ints first = ramp(long_length, 1);
  const Ints second{2};
  std::array sending{start_send(first, 1), start_send(second, 1)};
  MPI_Message message = MPI_MESSAGE_NULL;
  MPI_Status status;
  for (int found = 0; found == 0;) MPI_Improbe(previous, 1, world, &found, &message, &status);
  EXPECT_EQ(receive(1, 1), second);
  Ints in(ints_in(status));
  MPI_Mrecv(in.data(), ints_in(status), MPI_INT, &message, &status);
  EXPECT_TRUE(in == first);
  EXPECT_EQ(message, MPI_MESSAGE_NULL);
  MPI_Waitall(2, sending.data(), MPI_STATUSES_IGNORE);
}

TEST_F(Messages, TheNullProcessAnswersAtOnceWithNothing) {
  int value = 5;
  std::array<MPI_Status, 5> statuses{};
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Message message = MPI_MESSAGE_NULL;
  MPI_Ssend(&value, 1, MPI_INT, MPI_PROC_NULL, 1, world);
  MPI_Issend(&value, 1, MPI_INT, MPI_PROC_NULL, 1, world, &request);
  wait(request);
  MPI_Recv(&value, 1, MPI_INT, MPI_PROC_NULL, 1, world, statuses.data());
  MPI_Irecv(&value, 1, MPI_INT, MPI_PROC_NULL, 1, world, &request);
  MPI_Wait(&request, &statuses[1]);
  MPI_Probe(MPI_PROC_NULL, 1, world, &statuses[2]);
  MPI_Mprobe(MPI_PROC_NULL, 1, world, &message, &statuses[3]);
  EXPECT_EQ(message, MPI_MESSAGE_NO_PROC);
  MPI_Mrecv(&value, 1, MPI_INT, &message, &statuses[4]);
  EXPECT_EQ(value, 5);
  for (const MPI_Status& status : statuses) {
    EXPECT_EQ(status.MPI_SOURCE, MPI_PROC_NULL);
    EXPECT_EQ(status.MPI_TAG, MPI_ANY_TAG);
    EXPECT_EQ(ints_in(status), 0);
  }
}

TEST_F(Messages, RandomTrafficFromEveryRankKeepsEachSendersOrder) {
  constexpr int each = 600;
  const auto length_of = [](int number) {
    return number % 41 == 0 ? long_length : 1 + number % 300;
  };
  const Ints data = ramp(each + long_length, 0);
  std::mt19937 random(me);
  std::vector<MPI_Request> sending;
  for (int number = 0; number < each; ++number) {
    for (int rank = 0; rank < ranks; ++rank) {
      (random() % 5 == 0 ? MPI_Issend : MPI_Isend)(&data[number], length_of(number), MPI_INT, rank,
                                                   number % 3, world, &sending.emplace_back());
    }
  }
  std::vector<Ints> unreceived(ranks, ramp(each, 0));
  Ints in(long_length);
  for (int left = each * ranks; left != 0; --left) {
    auto source = static_cast<int>(random() % ranks);
    while (unreceived[source].empty()) source = (source + 1) % ranks;
    const int tag = random() % 2 == 0 ? MPI_ANY_TAG : unreceived[source].back() % 3;
    MPI_Status status;
    MPI_Recv(in.data(), long_length, MPI_INT, random() % 2 == 0 ? MPI_ANY_SOURCE : source, tag,
             world, &status);
    Ints& candidates = unreceived.at(status.MPI_SOURCE);
    const auto earliest = std::ranges::find_if(
        candidates, [tag](int number) { return tag == MPI_ANY_TAG || number % 3 == tag; });
    ASSERT_NE(earliest, candidates.end());
    ASSERT_EQ(ints_in(status), length_of(*earliest));
    ASSERT_TRUE(std::equal(in.begin(), in.begin() + ints_in(status), &data[*earliest]));
    candidates.erase(earliest);
  }
  MPI_Waitall(static_cast<int>(sending.size()), sending.data(), MPI_STATUSES_IGNORE);
}

}  // namespace
}  // namespace point_to_point_test
