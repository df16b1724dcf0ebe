// Each rank writes its share of a global array, and then every rank reads all of it.
#include <mpi.h>

#include <cstdio>
#include <isomer/directory.hpp>
#include <numeric>

int main(int argc, char** argv) {
  using namespace isomer::directory;
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  {
    constexpr std::size_t count = 10000;
    Directory directory(MPI_COMM_WORLD, 1 << 20);
    const Allocation numbers = directory.allocate(count * sizeof(long), Kind::block_cyclic(4096));

    for (const Range& own : numbers.ranges_at(rank)) {
      Access<long> share = directory.acquire<long>(own);  // at home, so it is not a copy
      std::iota(share.begin(), share.end(), own.offset / sizeof(long) + 1);
    }
    MPI_Barrier(MPI_COMM_WORLD);  // every write has been released

    Access<const long> all = directory.acquire<const long>(numbers.pointer<long>(), count);
    std::printf("rank %d: the sum is %ld\n", rank, std::accumulate(all.begin(), all.end(), 0L));
  }
  MPI_Finalize();
}
