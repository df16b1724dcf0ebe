// No call of <mpi.h> is without a test.
#include <gmock/gmock.h>

#include "mpi/abi/calls.hpp"

namespace testing_support {
namespace {

TEST(MpiLibrary, HasNoCallThatNoTestMakes) {
  Words command{"nm", "-D", "--undefined-only", "--format=just-symbols",
                "--without-symbol-versions"};
  for (const std::string& name : words_in(read_file(build_root() / "tests/programs.txt"))) {
    // That one asks of each call only that it does not crash.
    if (name != "mpi_try_calls") command.push_back(build_root() / "tests" / name);
  }
  const JobResult listed = run_command(command);
  ASSERT_EQ(listed.status, 0) << "build all the tests first: " << listed.err;
  const auto imported = words_in(listed.out);

  const auto declared = words_in(declared_calls());
  ASSERT_TRUE(declared.contains("MPI_Send"));
  std::string untested;
  for (const std::string& call : declared) {
    if (!imported.contains(call) && !imported.contains('P' + call)) untested += call + ' ';
  }
  EXPECT_EQ(untested, "");
}

}  // namespace
}  // namespace testing_support
