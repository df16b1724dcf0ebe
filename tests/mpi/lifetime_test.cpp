#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <mpi.h>

#include "support/run_job.hpp"
#include "support/sanitizers.hpp"

namespace {

using testing::HasSubstr;
using testing_support::job_program;
using testing_support::JobResult;

JobResult mpi_alone(const char* scenario, int number = 0) {
  return testing_support::run_command(
      {job_program("mpi_lifetime"), scenario, std::to_string(number)});
}

JobResult mpi_pair(const char* scenario, int number = 0) {
  return testing_support::run_job(
      {"-n", "2", job_program("mpi_lifetime"), scenario, std::to_string(number)});
}

void expect_mpi_death(const JobResult& result, int status, const char* message) {
  EXPECT_EQ(result.status, status) << result;
  EXPECT_THAT(result.err, HasSubstr(message));
}

TEST(MpiLifetime, GrantsEveryThreadLevel) {
  for (const int level :
       {MPI_THREAD_SINGLE, MPI_THREAD_FUNNELED, MPI_THREAD_SERIALIZED, MPI_THREAD_MULTIPLE}) {
    EXPECT_EQ(mpi_alone("level", level).out, fmt::format("00 10 11 {0} {0}\n", level));
  }
  expect_mpi_death(mpi_alone("level", 3), 1, "MPI_Init_thread: 3 is not one of");
}

TEST(MpiLifetime, ReportsCallsOutsideIt) {
  expect_mpi_death(mpi_alone("before_init"), 1, "MPI_Comm_rank: called before MPI_Init");
  expect_mpi_death(mpi_alone("after_finalize"), 1, "MPI_Comm_rank: called after MPI_Finalize");
  expect_mpi_death(mpi_alone("init_again"), 1, "MPI_Init: called after MPI_Finalize");
}

TEST(MpiLifetime, DefaultHandlerNamesRankCallAndValue) {
  expect_mpi_death(mpi_pair("bad_root", 9), 1,
                   "isomer: rank 1: MPI_Bcast: root 9 is out of range: MPI_COMM_WORLD has ranks 0 "
                   "to 1 (MPI_ERR_ROOT), called at mpi_lifetime.cpp:");
}

TEST(MpiLifetime, FatalErrorsNameTheirWindowOrFile) {
  expect_mpi_death(mpi_pair("window_error"), 1,
                   "ranks 0 to 0, on the window 'halo' (MPI_ERR_RANK)");
  expect_mpi_death(mpi_pair("file_error"), 1, ", on the file '/dev/null' (MPI_ERR_ARG), called at");
}

TEST(MpiLifetime, WorldsHandlerStandsInUntilSelfsIsSet) {
  const JobResult result = mpi_pair("stray_error");
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.out, fmt::format("returned {}\n", int{MPI_ERR_TYPE}));
  expect_mpi_death(mpi_pair("stray_error", 1), 1, "MPI_Type_free: MPI_DOUBLE is predefined");
}

TEST(MpiLifetime, ReportsALackOfMemoryWithNoneLeft) {
  SKIP_IF_SANITIZED("the sanitizer ends a process that runs out of memory");
  const JobResult result = mpi_alone("no_heap");
  EXPECT_EQ(result.out, fmt::format("returned {}\n", int{MPI_ERR_NO_MEM}));
  expect_mpi_death(result, 1, "rank 0: MPI_Info_create: out of memory");
}

TEST(MpiLifetime, ProgramsOwnErrorEndsTheJobWithItsString) {
  expect_mpi_death(mpi_pair("raise"), 1, "rank 1: MPI_Comm_call_errhandler: the mesh is tangled");
}

TEST(MpiLifetime, AbortEndsEveryRankWithItsCode) {
  expect_mpi_death(mpi_pair("abort", 42), 42, "rank 1: MPI_Abort");
  expect_mpi_death(mpi_pair("abort", 256), 1, "code 256, called at mpi_lifetime.cpp:");
}

TEST(MpiLifetime, OverlapsOpenShmemsInAnyOrder) {
  for (int order = 0; order < 4; ++order) {
    const JobResult result = mpi_pair("both_faces", order);
    EXPECT_EQ(result.status, 0) << result;
    EXPECT_EQ(result.out, "13\n13\n") << "order " << order;
  }
}

TEST(MpiLifetime, OverlapsOpenShmemsAcrossNodes) {
  for (const std::string carrier : {"messages", "rdma"}) {
    for (const char* order : {"0", "1", "2", "3"}) {
      const JobResult result = testing_support::run_job(
          {"-n", "2", "--simulate-nodes", "2", job_program("mpi_lifetime"), "both_faces", order},
          {.env = {"ISOMER_NETWORK=" + carrier}});
      EXPECT_EQ(result.status, 0) << result;
      EXPECT_EQ(result.out + result.err, "13\n13\n") << carrier << ", order " << order;
    }
  }
}

TEST(MpiLifetime, ProgramMayReplaceAnyName) { EXPECT_EQ(mpi_pair("profile").out, "profiled: 1\n"); }

TEST(MpiLifetime, ForkedChildFinalizesWithoutTheJob) {
  const JobResult result = mpi_pair("fork");
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.out, "child: 0\n");
}

}  // namespace
