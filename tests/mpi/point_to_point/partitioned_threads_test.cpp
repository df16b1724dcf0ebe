#include <array>
#include <barrier>
#include <thread>

#include "ring.hpp"

namespace point_to_point_test {
namespace {

using PartitionedThreads = Ring;

/// Each thread fills and marks every fourth partition, and reads one of the receiver's. The main
/// thread waits meanwhile, so a round may end as soon as the last mark allows.
TEST_F(PartitionedThreads, MarkAndReadPartitionsSideBySide) {
  constexpr int threads = 4;
  constexpr int rounds = 12;
  for (const auto& sizes : {std::pair{200, 3}, {8, 20000}}) {
    const int partitions = sizes.first;
    const int count = sizes.second;
    const int whole = partitions * count;
    const int share = whole / threads;
    Ints data(whole);
    Ints into(whole);
    MPI_Request send = MPI_REQUEST_NULL;
    MPI_Request receipt = MPI_REQUEST_NULL;
    MPI_Psend_init(data.data(), partitions, count, MPI_INT, next, 0, world, MPI_INFO_NULL, &send);
    MPI_Precv_init(into.data(), threads, share, MPI_INT, previous, 0, world, MPI_INFO_NULL,
                   &receipt);
    std::barrier meeting(threads + 1);
    const auto work = [&, send, receipt](int thread) {
      for (int round = 0; round < rounds; ++round) {
        meeting.arrive_and_wait();
        for (int partition = thread; partition < partitions; partition += threads) {
          const int first = partition * count;
          std::iota(data.begin() + first, data.begin() + first + count, first + me + round);
          MPI_Pready(partition, send);
        }
        for (int flag = 0; flag == 0; std::this_thread::yield())
          MPI_Parrived(receipt, thread, &flag);
        const int first = thread * share;
        EXPECT_TRUE(Ints(into.begin() + first, into.begin() + first + share) ==
                    ramp(share, first + previous + round));
        meeting.arrive_and_wait();
      }
    };
    std::array<std::jthread, threads> workers;
    for (int thread = 0; thread < threads; ++thread)
      workers.at(thread) = std::jthread(work, thread);
    for (int round = 0; round < rounds; ++round) {
      MPI_Start(&send);
      MPI_Start(&receipt);
      if (round % 2 == 0) MPI_Barrier(world);  // or else the clearance races with the marks
      meeting.arrive_and_wait();
      wait(send);
      meeting.arrive_and_wait();
      wait(receipt);
    }
    MPI_Request_free(&send);
    MPI_Request_free(&receipt);
  }
}

}  // namespace
}  // namespace point_to_point_test
