#include <algorithm>
#include <thread>

#include "mpi/point_to_point/ring.hpp"
#include "support/checked.hpp"

namespace point_to_point_test {
namespace {

using ThreadedMessages = Ring;

TEST_F(ThreadedMessages, EachThreadKeepsItsOwnOrder) {
  std::vector<std::jthread> threads;
  for (const int tag : {0, 1, 2}) {
    threads.emplace_back([this, tag] {
      for (int round = 0; round < 300; ++round) {
        const int length = round % 50 == 0 ? long_length : 1 + round % 20;
        const Ints out = ramp(length, round + tag);
        MPI_Request sending = start_send(out, tag, round % 3 == 0 ? MPI_Issend : MPI_Isend);
        EXPECT_TRUE(receive(length, tag) == out) << round;
        wait(sending);
      }
    });
  }
}

TEST_F(ThreadedMessages, ThreadsShareABufferAndAdvanceEachOthersExchanges) {
  MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0);
  std::vector<std::jthread> threads;
  for (const int tag : {10, 11, 12}) {
    threads.emplace_back([this, tag] {
      for (int round = 0; round < 30; ++round) {
        Ints data = ramp(long_length, round + tag);
        MPI_Bsend(data.data(), long_length, MPI_INT, next, tag + 10, world);
        MPI_Request exchange = MPI_REQUEST_NULL;
        MPI_Isendrecv_replace(data.data(), long_length, MPI_INT, next, tag, previous, tag, world,
                              &exchange);
        wait(exchange);
        EXPECT_TRUE(receive(long_length, tag + 10) == data) << round;
        EXPECT_EQ(data.front(), round + tag);
      }
    });
  }
  threads.clear();
  void* address = nullptr;
  int size = 0;
  MPI_Buffer_detach(&address, &size);
}

TEST_F(ThreadedMessages, MatchedProbesGiveEachMessageToOneThread) {
  SKIP_UNDER_STRICT("its sends count on being buffered");
  constexpr int share = 100;
  Ints seen(std::size_t{3} * share);
  std::vector<std::jthread> threads;
  for (const int first : {0, share, 2 * share}) {
    threads.emplace_back([&, first] {
      for (int number = first; number < first + share; ++number) {
        MPI_Send(&number, 1, MPI_INT, next, 30, world);
        MPI_Message message = MPI_MESSAGE_NULL;
        MPI_Mprobe(MPI_ANY_SOURCE, 30, world, &message, MPI_STATUS_IGNORE);
        MPI_Mrecv(&seen[number], 1, MPI_INT, &message, MPI_STATUS_IGNORE);
      }
    });
  }
  threads.clear();
  std::ranges::sort(seen);
  EXPECT_EQ(seen, ramp(3 * share, 0));
}

TEST_F(ThreadedMessages, AnotherThreadCompletesAGeneralizedRequest) {
  MPI_Request request = MPI_REQUEST_NULL;
  int result = 0;
  MPI_Grequest_start(
      [](void* state, MPI_Status* status) {
        return MPI_Status_set_tag(status, *static_cast<int*>(state));
      },
      [](void*) { return 0; }, [](void*, int) { return 0; }, &result, &request);
  const std::jthread worker([&result, request] {
    result = 42;
    MPI_Grequest_complete(request);
  });
  MPI_Status status{};
  MPI_Wait(&request, &status);
  EXPECT_EQ(status.MPI_TAG, 42);
}

}  // namespace
}  // namespace point_to_point_test
