#include "util/error.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <new>

namespace isomer {
namespace {

using testing::Eq;
using testing::ExitedWithCode;
using testing::HasSubstr;

template <class Body>
std::string error_from(Body body) {
  try {
    body();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

std::string error_from_errno(int number) {
  return error_from([&] {
    errno = number;
    fail_system_call("open it");
  });
}

TEST(Error, CarriesTheOffendingValue) {
  EXPECT_EQ(error_from([] { fail("PE {} is not in 0..{}", 7, 3); }), "PE 7 is not in 0..3");
}

TEST(Error, OfASystemCallNamesTheLimitThatWasMet) {
  EXPECT_EQ(error_from_errno(ENOENT), "cannot open it: No such file or directory");
  EXPECT_THAT(error_from_errno(EMFILE), HasSubstr("ulimit -n"));
  EXPECT_THAT(error_from_errno(ENOMEM), HasSubstr("ulimit -v"));
  EXPECT_THAT(error_from_errno(EFBIG), HasSubstr("ulimit -f"));
}

TEST(Error, BoundaryPassesResultsAndForeignExceptions) {
  EXPECT_EQ(or_die("call", [] { return 42; }), 42);
  EXPECT_THROW(or_die("call", [] { throw 42; }), int);
}

void fail_as_rank(int rank, void (*end_all_ranks)(int)) {
  set_job_identity(rank, end_all_ranks);
  or_die("shmem_put", [] { fail("bad PE {}", 9); });
}

TEST(ErrorDeathTest, IsOneLineWithTheRankAndTheCall) {
  EXPECT_EXIT(fail_as_rank(3, nullptr), ExitedWithCode(1),
              Eq("isomer: rank 3: shmem_put: bad PE 9\n"));
}

TEST(ErrorDeathTest, NamesNoRankOutsideAJob) {
  EXPECT_EXIT(fail_as_rank(-1, nullptr), ExitedWithCode(1), Eq("isomer: shmem_put: bad PE 9\n"));
}

TEST(ErrorDeathTest, EndsTheOtherRanksAfterReporting) {
  EXPECT_EXIT(fail_as_rank(0, [](int status) { _exit(100 + status); }), ExitedWithCode(101),
              HasSubstr("bad PE 9"));
}

TEST(ErrorDeathTest, ExplainsAFailedAllocation) {
  EXPECT_EXIT(or_die("call", [] { throw std::bad_alloc(); }), ExitedWithCode(1),
              HasSubstr("call: out of memory"));
}

void end_job_with_buffered_output() {
  FILE* const buffered = fdopen(dup(STDERR_FILENO), "w");
  std::fputs("last words", buffered);
  end_job(5);
}

TEST(ErrorDeathTest, EndingTheJobFlushesOutput) {
  EXPECT_EXIT(end_job_with_buffered_output(), ExitedWithCode(5), Eq("last words"));
}

}  // namespace
}  // namespace isomer
