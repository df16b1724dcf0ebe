// The scenarios of programs/, as each of the other MPIs' wrappers builds them.
#include <gmock/gmock.h>

#include "foreign_abi/fixture.hpp"

namespace testing_support {
namespace {

using testing::ContainsRegex;

constexpr const char* on_one_node_and_two = R"(
  oshrun -n 3 ./scenarios
  oshrun -n 3 --simulate-nodes 2 --check ./scenarios)";

TEST_P(OtherMpi, ServesC) {
  const JobResult result = shell(
      std::string(R"(mpicc.$abi -w "$programs"/*_scenarios.c "$programs/main.c" -o scenarios)") +
      on_one_node_and_two);
  EXPECT_EQ(result.out, "passed\npassed\n") << result;
}

TEST_P(OtherMpi, ServesTheModuleAndTheIncludeFileOfFortran) {
  if (!has_fortran()) GTEST_SKIP() << "Isomer was built without gfortran";
  for (const char* interface : {"", "-DINCLUDE_FILE"}) {
    const JobResult result = shell(std::string(R"(mpicc.$abi -c "$programs/from_fortran.c"
                       mpif90.$abi -w -fallow-argument-mismatch "$programs/scenarios.F90" \
                         from_fortran.o -o scenarios )") +
                                   interface + on_one_node_and_two);
    EXPECT_EQ(result.out, "passed\npassed\n") << interface << result;
  }
}

TEST_P(OtherMpi, GetsReportsThatNameTheCallAndTheLine) {
  ASSERT_EQ(shell(R"(mpicc.$abi -g "$programs/faults.c" -o faults)").status, 0);
  EXPECT_THAT(shell("oshrun -n 1 ./faults rank").err,
              ContainsRegex("rank 0: MPI_Send: .* 5 .*, called at faults.c:[0-9]+\n"));
  EXPECT_THAT(shell("oshrun -n 1 ./faults in_place").err,
              ContainsRegex("rank 0: MPI_Send: this buffer cannot be MPI_IN_PLACE"));
  EXPECT_THAT(shell("oshrun -n 1 ./faults extension").err,
              ContainsRegex("rank 0: MPIX_Comm_revoke: this is an extension of .* Isomer lacks"));
  EXPECT_THAT(shell("oshrun -n 1 --timeout 0.5 ./faults hang").err,
              ContainsRegex("MPI_Recv.* at faults.c:[0-9]+"));
}

}  // namespace
}  // namespace testing_support
