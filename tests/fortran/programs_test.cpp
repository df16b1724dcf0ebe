// The scenarios of programs/, and what becomes of a Fortran program that goes wrong.
#include <gmock/gmock.h>

#include "fortran/fixture.hpp"

namespace testing_support {
namespace {

using testing::HasSubstr;

struct Scenario {
  const char* source;
  const char* name;
};

void PrintTo(const Scenario& scenario, std::ostream* stream) { *stream << scenario.source; }

class FortranScenario : public Fortran, public testing::WithParamInterface<Scenario> {};

TEST_P(FortranScenario, PassesOnOneNodeAndCheckedOnTwo) {
  const auto [source, name] = GetParam();
  for (Words job : {Words{"-n", "3"}, Words{"-n", "3", "--simulate-nodes", "2", "--check"}}) {
    job.insert(job.end(), {program(source), name, folder() / "data"});
    const JobResult result = run_job(job);
    EXPECT_EQ(result.status, 0) << result;
    EXPECT_EQ(result.out, "passed\n") << result;
  }
}

std::vector<Scenario> all_scenarios() {
  std::vector<Scenario> all;
  for (const char* name :
       {"strings", "logicals", "requests", "sentinels", "arrays_of_types", "operations",
        "error_handlers", "attributes", "representations", "allocation", "kinds", "removed_calls"})
    all.push_back({"corners.f90", name});
  for (const char* name :
       {"handles", "any_section", "other_descriptors", "no_temporary", "collectives", "windows",
        "partitions", "files", "large_counts", "bad_sections"})
    all.push_back({"sections.f90", name});
  for (const char* name : {"sessions", "sessions_f08", "spawn_and_connect", "spawn_f08",
                           "spawn_multiple", "spawn_multiple_f08", "ports_f08"})
    all.push_back({"processes.f90", name});
  return all;
}

INSTANTIATE_TEST_SUITE_P(, FortranScenario, testing::ValuesIn(all_scenarios()),
                         [](const auto& scenario) { return std::string(scenario.param.name); });

TEST_F(Fortran, TheIncludeFileServesBothForms) {
  for (const char* form : {"-ffixed-form", "-ffree-form", "-ffixed-line-length-132"}) {
    const JobResult built = shell(std::string(R"(mpifort -c "$programs/checks.f90"; mpif77 )") +
                                  form + R"( "$programs/include_file.f" checks.o -o include_file)");
    ASSERT_EQ(built.status, 0) << built;
    EXPECT_EQ(run_job({"-n", "2", folder() / "include_file"}).out, "passed\n") << form;
  }
}

TEST_F(Fortran, DescriptorsAreUnderstoodWithoutOptimisationToo) {
  const JobResult result =
      run_job({"-n", "1", program("sections.f90", "-O0"), "other_descriptors"});
  EXPECT_EQ(result.out, "passed\n") << result;
}

TEST_F(Fortran, AnErrorNamesItsLine) {
  const JobResult in_c = run_job({"-n", "1", program("faults.f90"), "rank"});
  EXPECT_EQ(in_c.status, 1);
  EXPECT_THAT(in_c.err,
              testing::ContainsRegex("rank 0: MPI_Send: .* 5 .*, called at faults.f90:10\n"));
  const JobResult in_binding = run_job({"-n", "1", program("faults.f90"), "section"});
  EXPECT_THAT(in_binding.err,
              testing::ContainsRegex("rank 0: MPI_Bcast: buffer is .*, called at faults.f90:11\n"));
}

TEST_F(Fortran, AHangNamesItsLine) {
  const JobResult result = run_job({"-n", "1", "--timeout", "1", program("faults.f90"), "hang"});
  EXPECT_THAT(result.err, testing::ContainsRegex("MPI_Recv.* at faults.f90:12"));
}

TEST_F(Fortran, WhatWasWrittenBeforeAnAbortIsKept) {
  EXPECT_EQ(run_job({"-n", "1", program("faults.f90"), "abort", folder() / "log"}).status, 3);
  EXPECT_EQ(read_file(folder() / "log"), "last words\n");
}

TEST_F(Fortran, AnAbortInsideAnOutputStatementEndsTheJob) {
  EXPECT_EQ(run_job({"-n", "1", program("faults.f90"), "abort_in_print"}).status, 3);
}

TEST_F(Fortran, TheHeatExampleMatchesItsSerialAnswer) {
  const JobResult result = run_job({"-n", "3", program("../../../examples/heat_mpi.f90")});
  EXPECT_THAT(result.out, HasSubstr("matches the serial answer")) << result;
}

}  // namespace
}  // namespace testing_support
