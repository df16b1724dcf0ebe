#include <thread>

#include "mpi/communicators/family.hpp"

namespace communicators_test {
namespace {

class Creation : public Family {
 protected:
  /// Fails unless a message on each is received on that one, though in the opposite order.
  void expect_apart(const std::vector<MPI_Comm>& comms) const {
    Ranks numbers(comms.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    std::vector<MPI_Request> sends(comms.size());
    for (std::size_t index = 0; index < comms.size(); ++index) {
      MPI_Isend(&numbers[index], 1, MPI_INT, (rank + 1) % size, 0, comms[index], &sends[index]);
    }
    Ranks received(comms.size(), -1);
    for (std::size_t index = comms.size(); index-- > 0;) {
      MPI_Recv(&received[index], 1, MPI_INT, MPI_ANY_SOURCE, 0, comms[index], MPI_STATUS_IGNORE);
    }
    MPI_Waitall(static_cast<int>(sends.size()), sends.data(), MPI_STATUSES_IGNORE);
    EXPECT_TRUE(received == numbers);
  }

  static void free_all(std::vector<MPI_Comm>& comms) {
    for (MPI_Comm& comm : comms) MPI_Comm_free(&comm);
  }
};

TEST_F(Creation, ADuplicateIsCongruentAndInheritsTheHandlerButNotTheName) {
  ASSERT_TRUE(succeeds(MPI_Comm_dup(MPI_COMM_WORLD, &made)));
  EXPECT_EQ(compared(made, made), MPI_IDENT);
  EXPECT_EQ(compared(made, MPI_COMM_WORLD), MPI_CONGRUENT);
  EXPECT_EQ(sum_over(made, 1), size);
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  MPI_Comm_get_errhandler(made, &handler);
  EXPECT_EQ(handler, MPI_ERRORS_RETURN);
  char name[MPI_MAX_OBJECT_NAME];
  int length = -1;
  MPI_Comm_get_name(made, name, &length);
  EXPECT_EQ(length, 0);
  EXPECT_TRUE(succeeds(MPI_Comm_disconnect(&made)));
  MPI_Comm_get_name(made, name, &length);
  EXPECT_STREQ(name, "MPI_COMM_NULL");
}

TEST_F(Creation, TensOfThousandsLiveAtOnce) {
  std::vector<MPI_Comm> comms(20'000);
  for (MPI_Comm& comm : comms) MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  expect_apart(comms);
  free_all(comms);
}

TEST_F(Creation, AReceiveOnAFreedCommunicatorTakesNothingFromTheNext) {
  MPI_Comm_dup(MPI_COMM_WORLD, &made);
  int stray = -1;
  MPI_Request receive = MPI_REQUEST_NULL;
  if (rank == last) MPI_Irecv(&stray, 1, MPI_INT, MPI_ANY_SOURCE, 0, made, &receive);
  MPI_Comm_free(&made);
  MPI_Comm_dup(MPI_COMM_WORLD, &made);
  expect_apart({made});
  if (rank == last) MPI_Cancel(&receive);
  MPI_Wait(&receive, MPI_STATUS_IGNORE);
  EXPECT_EQ(stray, -1);
}

TEST_F(Creation, IdupsOverlapInAnyOrderAndWaitForNobody) {
  std::vector<MPI_Comm> comms(4);
  MPI_Comm_dup(MPI_COMM_WORLD, &made);
  MPI_Request requests[4];
  // The last rank starts first, and each other only once its successor has.
  if (rank != last) MPI_Recv(nullptr, 0, MPI_INT, rank + 1, 1, made, MPI_STATUS_IGNORE);
  for (std::size_t turn = 0; turn < 4; ++turn) {
    const std::size_t index = rank % 2 == 0 ? turn : turn ^ 2U;
    MPI_Comm_idup(index < 2 ? made : MPI_COMM_WORLD, &comms[index], &requests[index]);
  }
  if (rank != 0) MPI_Ssend(nullptr, 0, MPI_INT, rank - 1, 1, made);
  MPI_Comm_free(&made);
  ASSERT_TRUE(succeeds(MPI_Waitall(4, requests, MPI_STATUSES_IGNORE)));
  expect_apart(comms);
  for (MPI_Comm comm : comms) EXPECT_EQ(sum_over(comm, 1), size);
  free_all(comms);
}

TEST_F(Creation, ThreadsCreateAtOnce) {
  constexpr std::size_t threads = 3;
  std::vector<MPI_Comm> comms(threads * 10);
  for (std::size_t own = 0; own < threads; ++own) MPI_Comm_dup(MPI_COMM_WORLD, &comms[own]);
  const auto create = [&](std::size_t own) {
    for (std::size_t index = own + threads; index < comms.size(); index += 3 * threads) {
      MPI_Comm_dup(comms[own], &comms[index]);
      MPI_Comm_split(comms[own], 0, 0, &comms[index + threads]);
      MPI_Comm_create_group(MPI_COMM_WORLD, everyone, static_cast<int>(own),
                            &comms[index + 2 * threads]);
    }
  };
  {
    const std::jthread workers[] = {std::jthread(create, 0), std::jthread(create, 1)};
    create(2);
  }
  expect_apart(comms);
  free_all(comms);
}

TEST_F(Creation, SplitOrdersByKeyAndLeavesOutTheUndefined) {
  MPI_Comm_split(MPI_COMM_WORLD, (last - rank) % 2, -rank, &made);
  const Ranks expected = stepping(last - (last - rank) % 2, -2);
  EXPECT_EQ(ranks_of(made), expected);
  EXPECT_EQ(sum_over(made, rank), std::reduce(expected.begin(), expected.end()));
  MPI_Comm_free(&made);
  MPI_Comm_split(MPI_COMM_WORLD, rank == 0 ? MPI_UNDEFINED : INT32_MAX, 7, &made);
  ASSERT_EQ(made == MPI_COMM_NULL, rank == 0);
  if (rank != 0) {
    EXPECT_EQ(ranks_of(made), stepping(1, 1));
  }
}

TEST_F(Creation, CreateTakesDisjointGroupsAndCreateGroupOnlyItsMembers) {
  MPI_Group alike = group_with(stepping(rank % 2, 2));
  MPI_Comm_create(MPI_COMM_WORLD, alike, &made);
  EXPECT_EQ(ranks_of(made), stepping(rank % 2, 2));
  if (rank % 2 == 0) {
    MPI_Comm again = MPI_COMM_NULL;
    MPI_Comm_create_group(MPI_COMM_WORLD, alike, INT32_MAX, &again);
    EXPECT_EQ(compared(made, again), MPI_CONGRUENT);
    EXPECT_EQ(sum_over(again, 1), (size + 1) / 2);
    MPI_Comm_free(&again);
  }
  MPI_Group_free(&alike);
  MPI_Comm_free(&made);
  EXPECT_TRUE(succeeds(MPI_Comm_create(MPI_COMM_WORLD, MPI_GROUP_EMPTY, &made)));
  EXPECT_EQ(made, MPI_COMM_NULL);
}

TEST_F(Creation, RefusesBadInput) {
  MPI_Comm world = MPI_COMM_WORLD;
  EXPECT_TRUE(fails(MPI_Comm_free(&world), MPI_ERR_COMM, "MPI_COMM_WORLD cannot be freed"));
  EXPECT_TRUE(fails(MPI_Comm_free(&made), MPI_ERR_COMM, "MPI_COMM_NULL"));
  EXPECT_TRUE(fails(MPI_Comm_free(nullptr), MPI_ERR_ARG, "null pointer"));
  EXPECT_TRUE(fails(MPI_Comm_dup(world, nullptr), MPI_ERR_ARG, "newcomm"));
  EXPECT_TRUE(fails(MPI_Comm_split(world, -3, 0, &made), MPI_ERR_ARG, "color -3"));
  EXPECT_TRUE(fails(MPI_Comm_split_type(world, 9, 0, MPI_INFO_NULL, &made), MPI_ERR_ARG, "9"));
  EXPECT_TRUE(fails(MPI_Comm_create_group(world, everyone, -2, &made), MPI_ERR_TAG, "-2"));
  EXPECT_TRUE(fails(MPI_Intercomm_merge(world, 0, &made), MPI_ERR_COMM, "no remote group"));
  if (size == 1) return;
  EXPECT_TRUE(fails(MPI_Comm_create(MPI_COMM_SELF, everyone, &made), MPI_ERR_GROUP, "not in"));
}

using Duplicate = Family;

TEST_F(Duplicate, ThatDoesNotBlockTakesTheHintsThatItWasGiven) {
  const char* const key = "mpi_assert_no_any_tag";
  MPI_Info info = MPI_INFO_NULL;
  MPI_Info_create(&info);
  MPI_Info_set(info, key, "true");
  MPI_Comm copy = MPI_COMM_NULL;
  MPI_Request request = MPI_REQUEST_NULL;
  ASSERT_TRUE(succeeds(MPI_Comm_idup_with_info(MPI_COMM_WORLD, info, &copy, &request)));
  MPI_Info_free(&info);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  int answer = -1;
  MPI_Comm_compare(copy, MPI_COMM_WORLD, &answer);
  EXPECT_EQ(answer, MPI_CONGRUENT);
  MPI_Comm_get_info(copy, &info);
  std::array<char, 8> value{};
  MPI_Info_get(info, key, 7, value.data(), &answer);
  EXPECT_STREQ(value.data(), "true");
  MPI_Info_free(&info);
  MPI_Comm_free(&copy);
}

}  // namespace
}  // namespace communicators_test
