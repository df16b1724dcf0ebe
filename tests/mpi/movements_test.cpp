#include <numeric>
#include <vector>

#include "mpi/world.hpp"
#include "support/checked.hpp"

namespace mpi_test {
namespace {

using Elements = std::vector<Holed>;

/// Each test runs with a contiguous type and with one that has holes, for short and long parts.
class Movements : public World, public testing::WithParamInterface<std::tuple<bool, int>> {
 protected:
  Movements() {
    // Uneven parts lie in reverse order, with a gap after each. Some are empty.
    for (int peer = last; peer >= 0; --peer) {
      counts[peer] = uneven(peer);
      places[peer] = (last - peer) * room;
    }
  }

  int uneven(int peer) const { return (peer + 1) % 3 * count; }

  /// A part as its sender has it, and as its receiver should.
  static Elements outgoing(int from, int to, int length) {
    Elements part(length);
    for (int i = 0; i < length; ++i) part[i] = sent(from, to, i);
    return part;
  }
  Elements incoming(int from, int to, int length) const {
    Elements part = outgoing(from, to, length);
    for (int i = 0; holed && i < length; ++i) part[i] = received(from, to, i);
    return part;
  }

  /// The parts that `make(peer)` gives, one after the other or at `places`.
  template <class Make>
  Elements joined(Make make) const {
    Elements all;
    for (int peer = 0; peer < size; ++peer) {
      for (const Holed& element : make(peer)) all.push_back(element);
    }
    return all;
  }
  template <class Make>
  Elements placed(Make make) const {
    Elements all(size * room);
    for (int peer = 0; peer < size; ++peer) {
      for (int at = places[peer]; const Holed& element : make(peer)) all[at++] = element;
    }
    return all;
  }

  const bool holed = std::get<0>(GetParam());
  const int count = std::get<1>(GetParam());
  const int room = 2 * count + 1;
  MPI_Datatype type = holed ? MPI_SHORT_INT : MPI_2INT;
  MPI_Comm world = MPI_COMM_WORLD;
  std::vector<int> counts = std::vector<int>(size);
  std::vector<int> places = std::vector<int>(size);
};

INSTANTIATE_TEST_SUITE_P(, Movements, testing::Combine(testing::Bool(), testing::Values(1, 9000)));

TEST_P(Movements, Broadcast) {
  Elements data = rank == last ? outgoing(last, 0, count) : Elements(count);
  ASSERT_TRUE(succeeds(MPI_Bcast(data.data(), count, type, last, world)));
  EXPECT_EQ(data, rank == last ? outgoing(last, 0, count) : incoming(last, 0, count));
}

TEST_P(Movements, GatherIgnoresWhatOnlyTheRootGives) {
  const Elements own = outgoing(rank, 0, count);
  if (rank != last) {
    MPI_Gather(own.data(), count, type, nullptr, -1, MPI_DATATYPE_NULL, last, world);
    return;
  }
  Elements all(size * count);
  MPI_Gather(own.data(), count, type, all.data(), count, type, last, world);
  EXPECT_EQ(all, joined([&](int peer) { return incoming(peer, 0, count); }));
}

TEST_P(Movements, GathervInPlace) {
  const auto part = [&](int peer) { return incoming(peer, 0, uneven(peer)); };
  const Elements own = outgoing(rank, 0, uneven(rank));
  if (rank != 0) {
    MPI_Gatherv(own.data(), uneven(rank), type, nullptr, nullptr, nullptr, type, 0, world);
    return;
  }
  Elements all = placed([&](int peer) { return peer == 0 ? part(0) : Elements(); });
  MPI_Gatherv(MPI_IN_PLACE, -1, MPI_DATATYPE_NULL, all.data(), counts.data(), places.data(), type,
              0, world);
  EXPECT_EQ(all, placed(part));
}

TEST_P(Movements, Scatter) {
  const Elements all = joined([&](int peer) { return outgoing(0, peer, count); });
  Elements own(count);
  ASSERT_TRUE(
      succeeds(MPI_Scatter_c(rank == 0 ? all.data() : nullptr, count, type,
                             rank == 0 ? MPI_IN_PLACE : own.data(), count, type, 0, world)));
  EXPECT_EQ(own, rank == 0 ? Elements(count) : incoming(0, rank, count));
  own = Elements(count);
  MPI_Scatter(all.data(), count, type, own.data(), count, type, 0, world);
  EXPECT_EQ(own, incoming(0, rank, count));
}

TEST_P(Movements, Scatterv) {
  const Elements all = placed([&](int peer) { return outgoing(last, peer, uneven(peer)); });
  Elements own(uneven(rank));
  MPI_Scatterv(all.data(), counts.data(), places.data(), type, own.data(), uneven(rank), type, last,
               world);
  EXPECT_EQ(own, incoming(last, rank, uneven(rank)));
}

TEST_P(Movements, Allgather) {
  const auto part = [&](int peer) { return incoming(peer, 0, count); };
  Elements all(size * count);
  MPI_Allgather(outgoing(rank, 0, count).data(), count, type, all.data(), count, type, world);
  EXPECT_EQ(all, joined(part));
  all = joined([&](int peer) { return peer == rank ? part(peer) : Elements(count); });
  MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, all.data(), count, type, world);
  EXPECT_EQ(all, joined(part));
}

TEST_P(Movements, Allgatherv) {
  const auto part = [&](int peer) { return incoming(peer, 0, uneven(peer)); };
  Elements all(size * room);
  MPI_Allgatherv(outgoing(rank, 0, uneven(rank)).data(), uneven(rank), type, all.data(),
                 counts.data(), places.data(), type, world);
  EXPECT_EQ(all, placed(part));
  all = placed([&](int peer) { return peer == rank ? part(peer) : Elements(); });
  const std::vector<MPI_Count> large_counts(counts.begin(), counts.end());
  const std::vector<MPI_Aint> large_places(places.begin(), places.end());
  MPI_Allgatherv_c(MPI_IN_PLACE, 0, type, all.data(), large_counts.data(), large_places.data(),
                   type, world);
  EXPECT_EQ(all, placed(part));
}

TEST_P(Movements, Alltoall) {
  const Elements out = joined([&](int peer) { return outgoing(rank, peer, count); });
  Elements in(size * count);
  MPI_Alltoall(out.data(), count, type, in.data(), count, type, world);
  EXPECT_EQ(in, joined([&](int peer) { return incoming(peer, rank, count); }));
  MPI_Alltoall(MPI_IN_PLACE, 0, type, in.data(), count, type, world);
  EXPECT_EQ(in, joined([&](int peer) { return incoming(rank, peer, count); }));
}

TEST_P(Movements, AlltoallvAndBackByAlltoallw) {
  for (int peer = 0; peer < size; ++peer) counts[peer] = uneven(rank + peer);
  const Elements out = placed([&](int peer) { return outgoing(rank, peer, counts[peer]); });
  Elements in(size * room);
  MPI_Alltoallv(out.data(), counts.data(), places.data(), type, in.data(), counts.data(),
                places.data(), type, world);
  EXPECT_EQ(in, placed([&](int peer) { return incoming(peer, rank, counts[peer]); }));

  std::vector<int> offsets = places;
  for (int& offset : offsets) offset *= sizeof(Holed);
  const std::vector<MPI_Datatype> types(size, type);
  Elements back(size * room);
  MPI_Alltoallw(in.data(), counts.data(), offsets.data(), types.data(), back.data(), counts.data(),
                offsets.data(), types.data(), world);
  EXPECT_EQ(back, placed([&](int peer) { return incoming(rank, peer, counts[peer]); }));
}

using BadMovements = World;

TEST_F(BadMovements, LongPartIsTruncated) {
  SKIP_UNDER_CHECKS("unequal sizes end the job");
  const std::array<int, 2> own{rank, -1};
  std::vector<int> all(size + 1, 99);
  const std::vector ones(size, 1);
  std::vector<int> places(size);
  std::iota(places.begin(), places.end(), 0);
  const bool is_too_long = rank == 1;
  const int code = MPI_Gatherv(&own, is_too_long ? 2 : 1, MPI_INT, all.data(), ones.data(),
                               places.data(), MPI_INT, 0, MPI_COMM_WORLD);
  EXPECT_TRUE(rank == 0 && size > 1 ? fails(code, MPI_ERR_TRUNCATE, "rank 1 sent 8 bytes")
                                    : succeeds(code));
  EXPECT_THAT(all, testing::Not(testing::Contains(-1)));
}

TEST_F(BadMovements, ReceiversMayHaveRoomToSpare) {
  SKIP_UNDER_CHECKS("unequal sizes end the job");
  const std::vector ones(size, 1);
  const std::vector twos(size, 2);
  std::vector<int> places;
  std::vector<int> spread;
  for (int peer = 0; peer < size; ++peer) {
    places.push_back(2 * peer);
    spread.insert(spread.end(), {peer, -1});
  }
  std::array own{-1, -1};
  EXPECT_TRUE(succeeds(MPI_Scatterv(spread.data(), ones.data(), places.data(), MPI_INT, &own, 2,
                                    MPI_INT, last, MPI_COMM_WORLD)));
  EXPECT_THAT(own, testing::ElementsAre(rank, -1));
  own[1] = 99;
  std::vector all(spread.size(), -1);
  EXPECT_TRUE(succeeds(MPI_Gatherv(&own, 1, MPI_INT, all.data(), twos.data(), places.data(),
                                   MPI_INT, last, MPI_COMM_WORLD)));
  EXPECT_EQ(all, rank == last ? spread : std::vector(spread.size(), -1));
  all.assign(spread.size(), -1);
  EXPECT_TRUE(succeeds(MPI_Allgather(&own, 1, MPI_INT, all.data(), 2, MPI_INT, MPI_COMM_WORLD)));
  EXPECT_EQ(all, spread);
}

TEST_F(BadMovements, OnANodeEqualPartsMayHaveRoomToSpare) {
  SKIP_UNDER_CHECKS("unequal sizes end the job");
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  int place = 0;
  int members = 0;
  MPI_Comm_rank(node, &place);
  MPI_Comm_size(node, &members);
  std::vector<int> all(2 * static_cast<std::size_t>(members));
  std::iota(all.begin(), all.end(), 10);
  std::array own{-1, -1};
  EXPECT_TRUE(succeeds(MPI_Scatter(all.data(), 1, MPI_INT, &own, 2, MPI_INT, 0, node)));
  EXPECT_THAT(own, testing::ElementsAre(10 + place, -1));
  std::vector expected = all;
  for (int member = 0; place == 0 && member < members; ++member)
    expected[2 * static_cast<std::size_t>(member)] = 10 + member;
  EXPECT_TRUE(succeeds(MPI_Gather(&own, 1, MPI_INT, all.data(), 2, MPI_INT, 0, node)));
  EXPECT_EQ(all, expected);
  MPI_Comm_free(&node);
  EXPECT_TRUE(fails(MPI_Gather(&own, 0, MPI_INT, all.data(), 1, MPI_INT, 0, MPI_COMM_SELF),
                    MPI_ERR_COUNT, "0 bytes as sent"));
}

/// Parts that should be equal may go by a tree, and then whoever meets the odd one complains.
TEST_F(BadMovements, AnUnequalPartIsReportedBySomeRank) {
  SKIP_UNDER_CHECKS("unequal sizes end the job");
  const std::array<int, 2> own{rank, -1};
  std::vector<int> all(size + 1, 99);
  int has_failed = MPI_Gather(&own, rank == 1 ? 2 : 1, MPI_INT, all.data(), 1, MPI_INT, 0,
                              MPI_COMM_WORLD) != MPI_SUCCESS;
  MPI_Allreduce(MPI_IN_PLACE, &has_failed, 1, MPI_INT, MPI_LOR, MPI_COMM_WORLD);
  EXPECT_EQ(has_failed, size > 1);
  EXPECT_EQ(all.back(), 99);
}

TEST_F(BadMovements, AreRefused) {
  std::vector<int> data(2 * static_cast<std::size_t>(size));
  int* const all = data.data();
  const std::array<int, 2> own{};
  MPI_Comm world = MPI_COMM_WORLD;
  EXPECT_TRUE(fails(MPI_Gather(&own, 1, MPI_INT, all, 1, MPI_INT, size, world), MPI_ERR_ROOT,
                    "MPI_COMM_WORLD has ranks 0 to"));
  EXPECT_TRUE(fails(MPI_Allgather(&own, 2, MPI_INT, all, 1, MPI_INT, world), MPI_ERR_TRUNCATE,
                    "8 bytes as sent but 4"));
  EXPECT_TRUE(fails(MPI_Allgatherv(&own, 1, MPI_INT, all, nullptr, all, MPI_INT, world),
                    MPI_ERR_ARG, "array of counts"));
  EXPECT_TRUE(
      fails(MPI_Alltoall(all, -4, MPI_INT, all, -4, MPI_INT, world), MPI_ERR_COUNT, "count -4"));
  if (size > 1) {
    EXPECT_TRUE(fails(MPI_Alltoall(all, 1, MPI_INT, all, 1, MPI_INT, world), MPI_ERR_BUFFER,
                      "use MPI_IN_PLACE"));
  }
}

}  // namespace
}  // namespace mpi_test
