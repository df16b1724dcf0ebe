// `oshrun --check` on programs/mistakes.cpp. On two nodes, rank 2 has one to itself.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <ostream>
#include <vector>

#include "support/run_job.hpp"

namespace testing_support {
namespace {

using testing::ContainsRegex;

struct Mistake {
  const char* scenario;
  const char* finding;  // a regular expression
  int status = 1;
};

void PrintTo(const Mistake& mistake, std::ostream* stream) { *stream << mistake.scenario; }

// clang-format off
const std::vector<Mistake> mistakes{
    {"order", "the call of collective 1 on MPI_COMM_WORLD: rank [01] called MPI_Bcast, but rank 2 called MPI_Barrier"},
    {"root", "the root of .* MPI_Bcast with root 0, but rank 2 called MPI_Bcast with root 2"},
    {"operation", "MPI_Iallreduce with MPI_SUM, but rank 2 called MPI_Iallreduce with MPI_MAX"},
    {"count", "the size of .* with 4 of MPI_INT .*rank 2 called MPI_Allreduce with 5 of MPI_INT"},
    {"collective_type", "the type of .*rank 2 called MPI_Gather with 4 of MPI_FLOAT"},
    {"shares", "shares of 4, 8, 12 bytes, but rank 2 .* shares of 8, 4, 12 bytes"},
    {"persistent_root", "rank 2 called MPI_Bcast_init with root 1"},
    {"creation", "called MPI_Comm_dup, but rank 2 called MPI_Comm_split"},
    {"two_groups", "with rank 0 as its root, but rank 2 called MPI_Bcast with rank 1 as its root"},
    {"extra_collective", "called MPI_Finalize, but rank 2 called MPI_Barrier"},
    {"team_root", "shmem_long_broadcast with root 0, but rank 2 called shmem_broadcastmem with root 2"},
    {"team_operation", "called shmem_long_sum_reduce, but rank 2 called shmem_long_max_reduce"},
    {"active_set_size", "rank 1 called shmem_fcollect64 with 8 bytes, but rank 2 .* with 16 bytes"},
    {"allocation_size", "shmem_malloc with 8 bytes, but rank 2 called shmem_malloc with 16 bytes"},
    {"allocation_order", "called shmem_malloc, but rank 2 called shmem_barrier_all"},
    {"freed_blocks", "the block at heap.0x0, but rank 2 called shmem_free with the block at heap.0x40"},

    {"gatherv_count", "the size of a part of collective 1, MPI_Gatherv on MPI_COMM_WORLD: rank 2 sends 2 of MPI_INT .8 bytes. to rank 0, which expects 3 of MPI_INT"},
    {"scatterv_type", "the type of a part .* MPI_Iscatterv .*: rank 1 sends 3 of MPI_INT .* to rank 2, which expects 3 of MPI_FLOAT"},
    {"allgatherv_type", "MPI_Allgatherv .*: rank 2 sends 3 of MPI_FLOAT .* to rank 2, which expects 3 of MPI_INT"},
    {"unsent_part", "collective 2, MPI_Alltoallv .*: rank 0 sends nothing to rank 2, which expects 1 of MPI_INT"},
    {"unexpected_part", "collective 2, MPI_Alltoallv .*: rank 2 sends 1 of MPI_INT .* to rank 1, which expects nothing"},
    {"alltoallw_type", "MPI_Alltoallw .*: rank 1 sends 1 of a derived type of MPI_INT .* to rank 2, which expects 4 of MPI_UNSIGNED"},
    {"neighbours_count", "MPI_Neighbor_alltoallv on the grid: rank 1 sends 2 of MPI_INT .* to rank 2, which expects 3 of MPI_INT"},

    {"private_source", "rank 2: shmem_long_sum_reduce: source: address 0x.* is not symmetric"},
    {"other_dest", "the dest of .* with its dest at heap.0x0, but rank 2 called shmem_long_broadcast with its dest at heap.0x8"},
    {"fcollect_beyond", "rank 2: shmem_long_fcollect: dest: .* bytes 0 to 47 .* goes beyond its 24 bytes"},
    {"collect_beyond", "rank 2: shmem_long_collect: dest: .* bytes 8 to 31 .* goes beyond its 24 bytes"},
    {"alltoalls_beyond", "rank 2: shmem_long_alltoalls: source: .* bytes 0 to 55 .* goes beyond its 40 bytes"},

    {"put_twice", "rank 2: MPI_Put: this rank's put and its earlier put both write bytes 8 to 11 of rank 0's window"},
    {"put_and_accumulate", "rank 2: MPI_Put: this rank's put and its earlier accumulate both write bytes 4 to 7 of rank 0's"},
    {"put_after_fetch", "rank 2: MPI_Put: this rank's put and its earlier accumulate both write bytes 4 to 7"},
    {"strided_puts", "rank 2: MPI_Put: .* both write bytes 24 to 27 of rank 0's"},
    {"attached_puts", "rank 0: MPI_Win_fence: rank 1's put and rank 2's put both write the bytes at 0x"},
    {"fenced_origins", "rank 0: MPI_Win_fence: rank 1's put and rank 2's accumulate both write bytes 8 to 11 of rank 0's"},
    {"started_origins", "rank 0: MPI_Win_wait: rank 1's put and rank 2's put both write bytes 8 to 11 of rank 0's"},
    {"unmatched_handover", "rank 0: check: rank 2's put in MPI_Put and its earlier put both write bytes 4 to 7 .* tag 5 .* has not been matched"},

    {"read_of_written", "rank 2: directory::acquire: .* a constant hold on bytes 39 to 46 of allocation 1, while rank 1 has a mutable hold on bytes 8 to 39"},
    {"write_of_read", "rank 2: directory::request: .* a mutable hold on bytes 0 to 8 .* rank 1 has a constant hold on bytes 8 to 39"},
    {"own_holds", "rank 2: directory::acquire: .* bytes 70 to 77 .* rank 2 has a mutable hold on bytes 64 to 71"},

    {"put_beyond", "rank 2: shmem_long_put: .* bytes 0 to 31 .* on PE 0 goes beyond its 24 bytes"},
    {"strided_beyond", "rank 2: shmem_long_iget: .* bytes 0 to 31 .* goes beyond its 24 bytes"},
    {"atomic_beyond", "rank 2: shmem_long_atomic_inc: .* bytes 24 to 31 .* on PE 2 goes beyond"},
    {"signal_beyond", "rank 2: shmem_long_put_signal: .* bytes 24 to 31 .* goes beyond"},
    {"shrunk_block", "rank 2: shmem_long_p: .* goes beyond its 16 bytes"},
    {"use_after_free", "rank 2: shmem_long_g: .* on PE 0 comes after the freeing of its 24 bytes"},
    {"variable_put", "rank 2: shmem_long_put: .* bytes 8 to 31 of the variable counts on PE 0 goes beyond its 24 bytes"},
    {"variable_get", "rank 2: shmem_long_get: .* bytes 0 to 39 of the variable counts"},
    {"variable_atomic", "rank 2: shmem_long_atomic_inc: .* bytes 24 to 31 of the variable counts"},
    {"variable_signal", "rank 2: shmem_signal_add: .* bytes 24 to 31 of the variable counts"},
    {"variable_wait", "rank 2: shmem_long_wait_until_any: .* bytes 0 to 31 of the variable counts"},
    {"variable_alias", "rank 2: shmem_long_get: .* of the variable whole_table .* beyond its 32 bytes"},

    {"isend_source", "rank 2: MPI_Wait: the source of MPI_Isend to rank 0 with tag 5 on MPI_COMM_WORLD, 16 bytes .* changed"},
    {"persistent_source", "rank 2: MPI_Wait: the source of MPI_Send_init to rank 0 .* changed"},
    {"unmapped_source", "rank 2: MPI_Wait: the source of MPI_Isend .* unmapped"},
    {"collective_source", "rank 2: MPI_Wait: the source of MPI_Ialltoall on MPI_COMM_WORLD.* changed"},
    {"put_source", "rank 2: shmem_barrier_all: the source of shmem_long_put_nbi to PE 0, 16 bytes .* changed"},
    {"signal_source", "rank 2: shmem_ctx_quiet: the source of shmem_ctx_long_put_signal_nbi to PE 1"},

    {"recv_type", "rank 0: MPI_Recv: .* rank 2 sent 4 of MPI_FLOAT by MPI_Send with tag 5 on MPI_COMM_WORLD, but this call receives MPI_INT"},
    {"irecv_type", "rank 0: MPI_Irecv: .* rank 2 sent 262144 of MPI_UNSIGNED"},
    {"persistent_type", "rank 0: MPI_Recv_init: .* 12 bytes of several types by MPI_Ssend"},
    {"mrecv_type", "rank 0: MPI_Mrecv: .* MPI_FLOAT .* receives a derived type of MPI_INT"},
    {"exchange_type", "rank 2: MPI_Isendrecv: .* rank 1 sent 262144 of MPI_INT by MPI_Isendrecv"},
    {"partitioned_type", "rank 0: MPI_Precv_init: .* rank 2 sent 4 of MPI_FLOAT by MPI_Psend_init"},

    {"spare_room", "rank 2: check: .*own part of a collective has 4 bytes as sent but 8 as received"},
    {"aliased_part", "rank 2: check: .*own part of a collective .* use MPI_IN_PLACE"},
    {"packed_as", "rank 2: check: .*packed as .native."},
    {"summed_bytes", "rank 2: check: .*applies MPI_SUM to MPI_BYTE"},
    {"unlocked_flush", "rank 2: check: .*flush names the window's rank 1"},
    {"fenced_request", "rank 2: check: .*with a request is made while this rank holds no lock"},
    {"broken_promise", "rank 2: check: .*window that has no_locks=true"},

    {"leaked_request", "rank 2: MPI_Finalize: the request of MPI_Irecv from rank 1 with tag 9 on MPI_COMM_WORLD was never completed", 0},
    {"unreceived_message", "rank 0: MPI_Finalize: a message from rank 2 with tag 5 on MPI_COMM_WORLD was never received", 0},
    {"unmatched_notification", "rank 0: MPI_Win_free: a notification from rank 2 with tag 6 was never matched", 0},
    {"notification_at_finalize", "rank 0: MPI_Finalize: a notification from rank 2 with tag 7 was never matched", 0},
    {"unmatched_at_pe", "rank 0: shmem_finalize: a notification from rank 2 with tag 6 was never matched", 0},
};
// clang-format on

JobResult run_checked(const char* nodes, const Words& arguments) {
  Words words{"--check", "-n", "3", "--simulate-nodes", nodes, job_program("mistakes")};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return run_job(words);
}

int messages_in(const std::string& text) {
  int count = 0;
  for (auto at = text.find("isomer: "); at != text.npos; at = text.find("isomer: ", at + 1))
    ++count;
  return count;
}

using Mistakes = testing::TestWithParam<Mistake>;

TEST_P(Mistakes, AreNamedInOneMessage) {
  for (const char* const nodes : {"1", "2"}) {
    const JobResult result = run_checked(nodes, {GetParam().scenario});
    EXPECT_EQ(result.status, GetParam().status) << nodes << result;
    EXPECT_THAT(result.err, ContainsRegex(GetParam().finding)) << nodes;
    EXPECT_EQ(messages_in(result.err), 1) << nodes << result;
  }
}

INSTANTIATE_TEST_SUITE_P(Checks, Mistakes, testing::ValuesIn(mistakes),
                         testing::PrintToStringParamName());

TEST(Checks, FindACollectiveThatOnlyOneRankMade) {
  for (const char* const nodes : {"1", "2"}) {
    const JobResult result = run_checked(nodes, {"lone_collective"});
    EXPECT_EQ(result.status, 1) << nodes << result;
    EXPECT_THAT(result.err, ContainsRegex("rank 2 called MPI_Ibcast as collective 1 on the copy, "
                                          "but 2 of its 3 ranks never did"));
  }
}

TEST(Checks, FindHoldsThatConflictBetweenThreads) {
  const JobResult result = run_checked("1", {"own_holds", "multiple"});
  EXPECT_EQ(result.status, 1) << result;
  EXPECT_THAT(result.err, ContainsRegex("rank 2 has a mutable hold on bytes 64 to 71"));
}

/// The directory waits in one way if it alone keeps threads apart, and in another otherwise.
TEST(Checks, NameTheCycleOfADeadlockInTheDirectory) {
  for (const char* const level : {"serialized", "multiple"}) {
    const JobResult result = run_checked("1", {"skipped_allocate", level});
    EXPECT_EQ(result.status, 1) << level << result;
    EXPECT_THAT(result.err, ContainsRegex("deadlock of ranks 0-2, in the cycle 0 -> 2 -> 0"));
    EXPECT_THAT(result.err, ContainsRegex("Directory::allocate .*: a collective on directory"));
  }
}

TEST(Directories, LetOtherThreadsInWhileACollectiveCallWaits) {
  for (const char* const level : {"serialized", "multiple"}) {
    const JobResult result =
        run_job({"-n", "3", job_program("mistakes"), "write_beside_allocate", level});
    EXPECT_EQ(result.status, 0) << level << result;
  }
}

TEST(Directories, TellTheOtherRanksOfAnExceptionOnOne) {
  const Words seven_ranks{"-n", "7", "--simulate-nodes", "2", job_program("mistakes")};
  const auto run = [&](const char* scenario) {
    Words words = seven_ranks;
    words.emplace_back(scenario);
    return run_job(words);
  };
  const JobResult in_destructor = run("lone_exception");
  EXPECT_EQ(in_destructor.status, 0) << in_destructor;
  EXPECT_EQ(messages_in(in_destructor.err), 6) << in_destructor;
  EXPECT_THAT(in_destructor.err,
              ContainsRegex("rank 6: directory::~Allocation: rank 2 is unwound by an exception "
                            "while rank 0 frees an allocation"));

  const JobResult in_call = run("exception_beside_allocate");
  EXPECT_EQ(in_call.status, 0) << in_call;
  EXPECT_THAT(in_call.out, ContainsRegex("rank 6: directory::allocate: rank 2 is unwound by an "
                                         "exception while rank 0 allocates"));

  const JobResult in_finalize = run("exception_beside_finalize");
  EXPECT_EQ(in_finalize.status, 0) << in_finalize;

  const JobResult checked = run_checked("1", {"lone_exception"});
  EXPECT_EQ(checked.status, 1) << checked;
  EXPECT_THAT(checked.err, ContainsRegex("rank 2 is unwound by an exception"));
}

TEST(Checks, PassEveryCorrectTwin) {
  for (const char* const nodes : {"1", "2"}) {
    const JobResult result = run_checked(nodes, {});
    EXPECT_EQ(result.status, 0) << nodes << result;
    EXPECT_EQ(result.err, "") << nodes;
  }
}

TEST(Checks, AreOffWithoutTheFlag) {
  for (const char* const scenario :
       {"put_beyond", "isend_source", "recv_type", "aliased_part", "leaked_request",
        "private_source", "put_twice", "read_of_written", "unmatched_notification"}) {
    const JobResult result = run_job({"-n", "3", job_program("mistakes"), scenario});
    EXPECT_EQ(result.status, 0) << scenario << result;
    EXPECT_EQ(result.err, "") << scenario;
  }
}

}  // namespace
}  // namespace testing_support
