// <mpi.h> against another library's header of the standard ABI, and that header against our
// library.
#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>
#include <set>
#include <sstream>

#include "support/folders.hpp"
#include "support/run_job.hpp"

namespace testing_support {
namespace {

class MpichAbi : public testing::Test {
 protected:
  void SetUp() override {
    for (const char* variable : {"MPICH_PREFIX", "CONDA_PREFIX"}) {
      const char* const prefix = std::getenv(variable);
      if (prefix == nullptr) continue;
      theirs = std::filesystem::absolute(prefix) / "include/mpi_abi.h";
      if (exists(theirs)) return;
    }
    GTEST_SKIP() << "neither MPICH_PREFIX nor CONDA_PREFIX names a folder with include/mpi_abi.h";
  }

  /// In a scratch folder. $1 is their header, $2 our source tree and $3 our build tree.
  std::string output_of(const std::string& script) const {
    const JobResult result = run_command({"sh", "-ec", R"(cd "$0"; )" + script, folder_.path(),
                                          theirs, source_root(), build_root()});
    EXPECT_EQ(result.status, 0) << result;
    return result.out;
  }

  std::set<std::string> facts_of(const std::string& arguments) const {
    std::istringstream text(output_of(R"("$2/tests/mpi/abi/describe_header.sh" )" + arguments));
    std::set<std::string> facts;
    for (std::string line; std::getline(text, line);) facts.insert(line);
    return facts;
  }

  std::filesystem::path theirs;

 private:
  ScratchFolder folder_;
};

TEST_F(MpichAbi, HasOurConstantsLayoutsAndCalls) {
  const auto our_facts = facts_of(R"("$3/include/mpi/mpi.h")");
  const auto their_facts = facts_of(R"("$1")");
  ASSERT_TRUE(their_facts.contains("MPI_COMM_WORLD = 257, 8 bytes, MPI_Comm"));
  for (const std::string& fact : their_facts) {
    EXPECT_TRUE(our_facts.contains(fact)) << "only MPICH has " << fact;
  }
  // The Fortran conversions are outside the ABI. The two calls are in the MPI Forum's header.
  const auto is_extra = testing::ContainsRegex("_(c|f|f08)2(c|f|f08)$|^PMPI_P(send|recv)_init_c$");
  for (const std::string& fact : our_facts) {
    EXPECT_TRUE(their_facts.contains(fact) || testing::Value(fact, is_extra))
        << "only Isomer has " << fact;
  }
}

// C refuses a second declaration that differs.
TEST_F(MpichAbi, HasOurSignatures) {
  const std::string repeated = output_of(R"(
    grep -E '^(typedef \w+ \(|\w+ P?)MPI_\w+\)?\(' "$1" | tee again.c
    cc -std=c11 -fsyntax-only -include "$3/include/mpi/mpi.h" again.c)");
  EXPECT_THAT(repeated, testing::HasSubstr("int MPI_Send("));
  EXPECT_THAT(repeated, testing::HasSubstr("(MPI_User_function)"));
}

TEST_F(MpichAbi, ItsProgramsRunOnIsomer) {
  const std::string printed = output_of(R"(
    mkdir headers; cp "$1" headers/mpi.h
    libraries=${1%/*}/../lib
    cc -Iheaders "$2/examples/heat_mpi.c" -o heat -L"$libraries" -lmpi_abi -Wl,-z,now,--allow-shlib-undefined
    LD_LIBRARY_PATH="$3/src" "$3/tools/oshrun/oshrun" -n 3 ./heat)");
  EXPECT_THAT(printed, testing::HasSubstr("3 ranks"));
  EXPECT_THAT(printed, testing::HasSubstr("matches the serial answer"));
}

}  // namespace
}  // namespace testing_support
