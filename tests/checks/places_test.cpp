// The lines and names in the findings on programs/mistakes.cpp.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "support/folders.hpp"
#include "support/run_job.hpp"

namespace testing_support {
namespace {

using testing::EndsWith;

/// Of the first line that holds `text`, from the start of `function` on.
std::string line_of(const std::string& file, const std::string& function, const std::string& text) {
  const std::string source = read_file(source_root() / "tests/checks/programs" / file);
  const std::string before = source.substr(0, source.find(text, source.find(" " + function + "(")));
  return file + ':' + std::to_string(std::ranges::count(before, '\n') + 1);
}

std::string finding_on(const std::string& scenario) {
  return run_job({"--check", "-n", "3", job_program("mistakes"), scenario}).err;
}

TEST(FindingsOfChecks, OfACollectiveNameBothLines) {
  const std::string file = "shmem_mistakes.cpp";
  EXPECT_THAT(finding_on("team_root"),
              EndsWith("; the calls are at " + line_of(file, "team_root", "long_broadcast") +
                       " and at " + line_of(file, "team_root", "broadcastmem") + '\n'));
}

TEST(FindingsOfChecks, OfANonBlockingCallNameTheLineThatBeganIt) {
  const std::string shmem = "shmem_mistakes.cpp";
  EXPECT_THAT(finding_on("put_source"),
              EndsWith("16 bytes at source, begun at " + line_of(shmem, "put_source", "put_nbi") +
                       ", was changed before this call completed it, called at " +
                       line_of(shmem, "put_source", "barrier_all") + '\n'));
  const std::string mpi = "mpi_mistakes.cpp";
  EXPECT_THAT(finding_on("isend_source"),
              testing::HasSubstr(", begun at " + line_of(mpi, "isend_source", "MPI_Isend") + ','));
  EXPECT_THAT(finding_on("irecv_type"),
              EndsWith(", called at " + line_of(mpi, "irecv_type", "MPI_Irecv") + '\n'));
  EXPECT_THAT(finding_on("leaked_request"),
              EndsWith(", begun at " + line_of(mpi, "leaked_request", "MPI_Irecv") + '\n'));
}

TEST(FindingsOfChecks, AreNotMadeUpWhereSymbolsAreMissing) {
  const ScratchFolder folder;
  for (const std::string what : {"--strip-all", "--discard-all"}) {
    const std::string program = folder.path() / what;
    ASSERT_EQ(run_command({"strip", what, "-o", program, job_program("mistakes")}).status, 0);
    const JobResult result =
        run_job({"--check", "-n", "3", "-x", "LD_LIBRARY_PATH=" + (build_root() / "src").string(),
                 program});
    EXPECT_EQ(result.status, 0) << what << result;
    EXPECT_EQ(result.err, "") << what;
  }
}

}  // namespace
}  // namespace testing_support
