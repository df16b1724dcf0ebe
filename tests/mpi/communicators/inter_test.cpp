#include <algorithm>

#include "mpi/communicators/family.hpp"

namespace communicators_test {
namespace {

/// The even ranks face the odd ones.
class Intercommunicator : public Family {
 protected:
  void SetUp() override {
    if (size == 1) GTEST_SKIP() << "needs two ranks";
    MPI_Comm_split(MPI_COMM_WORLD, side, 0, &half);
    ASSERT_TRUE(succeeds(MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - side, 5, &inter)));
  }
  void TearDown() override {
    if (size == 1) return;
    MPI_Comm_disconnect(&inter);
    MPI_Comm_free(&half);
  }

  /// Every rank's message reaches every remote rank, under the right source.
  void expect_remote(MPI_Comm comm, const Ranks& remote) const {
    EXPECT_EQ(ranks_of(comm, MPI_Comm_remote_group), remote);
    Ranks heard(remote.size());
    std::vector<MPI_Request> requests;
    for (std::size_t index = 0; index < remote.size(); ++index) {
      const int peer = static_cast<int>(index);
      MPI_Irecv(&heard[index], 1, MPI_INT, peer, 0, comm, &requests.emplace_back());
      MPI_Isend(&rank, 1, MPI_INT, peer, 0, comm, &requests.emplace_back());
    }
    MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
    EXPECT_EQ(heard, remote);
  }

  int side = rank % 2;
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm inter = MPI_COMM_NULL;
};

TEST_F(Intercommunicator, ItAndItsDuplicatesReachTheOtherGroup) {
  expect_remote(inter, stepping(1 - side, 2));
  EXPECT_EQ(compared(inter, half), MPI_UNEQUAL);
  MPI_Comm_dup(inter, &made);
  EXPECT_EQ(compared(inter, made), MPI_CONGRUENT);
  expect_remote(made, stepping(1 - side, 2));
  MPI_Comm_free(&made);
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Comm_idup(inter, &made, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  expect_remote(made, stepping(1 - side, 2));
}

TEST_F(Intercommunicator, MergePutsTheHighGroupLast) {
  for (const int high_side : {0, 1}) {
    MPI_Intercomm_merge(inter, side == high_side ? 7 : 0, &made);
    Ranks expected = stepping(0, 1);
    std::stable_partition(expected.begin(), expected.end(),
                          [&](int member) { return member % 2 != high_side; });
    EXPECT_EQ(ranks_of(made), expected);
    MPI_Comm_free(&made);
  }
  MPI_Intercomm_merge(inter, 1, &made);
  EXPECT_EQ(sum_over(made, ranks_of(made).front()), 0);
}

TEST_F(Intercommunicator, SplitAndCreateNeedBothSides) {
  MPI_Comm_split(inter, rank / 2, 0, &made);
  ASSERT_EQ(made == MPI_COMM_NULL, (rank ^ 1) == size);
  if (made != MPI_COMM_NULL) {
    expect_remote(made, {rank ^ 1});
    MPI_Comm_free(&made);
  }
  MPI_Group leader = group_with({side});
  MPI_Comm_create(inter, leader, &made);
  MPI_Group_free(&leader);
  ASSERT_EQ(made == MPI_COMM_NULL, rank > 1);
  if (made != MPI_COMM_NULL) expect_remote(made, {1 - side});
}

TEST_F(Intercommunicator, IsMadeFromGroupsThatOnlyTheLeadersKnow) {
  MPI_Group own = group_with(stepping(side, 2));
  MPI_Group other = group_with(stepping(1 - side, 2));
  MPI_Intercomm_create_from_groups(own, 0, rank < 2 ? other : MPI_GROUP_NULL, 0, "both",
                                   MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &made);
  expect_remote(made, stepping(1 - side, 2));
  MPI_Comm_free(&made);
  MPI_Comm_create_from_group(own, "half", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &made);
  EXPECT_EQ(compared(made, half), MPI_CONGRUENT);
  MPI_Comm_free(&made);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_ARE_FATAL);  // the given one must apply
  EXPECT_TRUE(fails(MPI_Comm_create_from_group(other, "", MPI_INFO_NULL, MPI_ERRORS_RETURN, &made),
                    MPI_ERR_GROUP, "not in"));
  MPI_Group_free(&own);
  MPI_Group_free(&other);
}

TEST_F(Intercommunicator, ALeadersErrorReachesItsWholeGroup) {
  const int code = MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, size, 0, &made);
  EXPECT_TRUE(fails(code, MPI_ERR_RANK,
                    rank < 2 ? "remote_leader" : "local leader, rank 0: remote_leader"));
  EXPECT_TRUE(fails(MPI_Intercomm_create(half, size, MPI_COMM_WORLD, 0, 0, &made), MPI_ERR_RANK,
                    "local_leader"));
  EXPECT_TRUE(
      fails(MPI_Comm_create_group(inter, everyone, 0, &made), MPI_ERR_COMM, "intercommunicator"));
}

using KindOfCommunicator = Family;

TEST_F(KindOfCommunicator, IsInterOnlyWithTwoGroups) {
  int is_inter = -1;
  MPI_Comm_test_inter(MPI_COMM_WORLD, &is_inter);
  EXPECT_EQ(is_inter, 0);
  if ((rank ^ 1) >= size) return;
  MPI_Comm pair = MPI_COMM_NULL;
  MPI_Intercomm_create(MPI_COMM_SELF, 0, MPI_COMM_WORLD, rank ^ 1, 0, &pair);
  MPI_Comm_test_inter(pair, &is_inter);
  EXPECT_EQ(is_inter, 1);
  MPI_Comm_free(&pair);
}

}  // namespace
}  // namespace communicators_test
