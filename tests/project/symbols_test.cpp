// What each installed library exports. tests/shmem/interface_test.cpp counts OpenSHMEM's calls.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>
#include <sstream>
#include <string>

#include "support/folders.hpp"
#include "support/installed.hpp"
#include "support/run_job.hpp"

namespace testing_support {
namespace {

using testing::Each;
using testing::HasSubstr;
using testing::Not;
using Names = std::set<std::string>;

/// Demangled, and of the kinds that `nm` marks with a letter in `kinds`.
Names symbols_of(const std::string& library, const char* table, std::string_view kinds) {
  const JobResult result = run_command({"nm", table, "--demangle", "--without-symbol-versions",
                                        installed_prefix() / "lib" / library});
  EXPECT_EQ(result.status, 0) << result.err;
  constexpr std::size_t kind_column = 2 * sizeof(void*) + 1;
  std::istringstream lines(result.out);
  Names names;
  for (std::string line; std::getline(lines, line);) {
    if (kinds.find(line.at(kind_column)) != kinds.npos) names.insert(line.substr(kind_column + 2));
  }
  return names;
}

Names exports_of(const std::string& library) {
  return symbols_of(library, "--dynamic", "BDGRSTVWiu");
}

/// Before C11 there are no generics, so a word before "(" is a declared name, unless "(*" follows.
Names calls_declared_in(const std::string& header) {
  const std::string text =
      run_command({installed_prefix() / "bin/oshcc", "-xc", "-std=c99", "-E", "-P", "-"},
                  {.input = "#include <" + header + ">\n"})
          .out;
  Names names;
  std::istringstream statements(text);
  for (std::string statement; std::getline(statements, statement, ';');) {
    if (statement.find("typedef") != statement.npos) continue;
    for (auto at = statement.find('('); at != statement.npos; at = statement.find('(', at + 1)) {
      const std::size_t end = statement.find_last_not_of(" \n", at - 1) + 1;
      const std::size_t start = statement.find_last_of(" \n*(),", end - 1) + 1;
      const std::string name = statement.substr(start, end - start);
      if (!name.empty() && !name.starts_with("__") && statement[at + 1] != '*') names.insert(name);
    }
  }
  return names;
}

TEST(Exports, OfOpenShmemAreWhatItsHeadersDeclare) {
  const Names exported = exports_of("libisomer.so");
  ASSERT_TRUE(exported.contains("shmem_init"));
  EXPECT_THAT(exported, testing::ContainerEq(calls_declared_in("shmemx.h")));
}

TEST(Exports, OfMpiAreWhatItsHeadersDeclare) {
  const std::string header = read_file(installed_prefix() / "include/isomer/isomer/directory.hpp");
  const std::string scope = "isomer::directory::";
  Names calls;
  for (const std::string& name : exports_of("libmpi_abi.so")) {
    // The variables of Fortran's statuses, and what the libraries of Fortran and other ABIs need.
    if (testing::Value(name,
                       testing::ContainsRegex("^MPI_F(08)?_STATUS|^isomer(::mpi::|_mpi_|_MPI)")))
      continue;
    const std::size_t at = name.find(scope);
    if (at == name.npos) {
      calls.insert(name);
      continue;
    }
    // A member of a class of the header, or the class's type information.
    const std::string rest = name.substr(at + scope.size());
    EXPECT_THAT(header, HasSubstr("class " + rest.substr(0, rest.find("::")) + " ")) << name;
    const std::string path = rest.substr(0, rest.find_first_of("(["));
    EXPECT_THAT(header, HasSubstr(path.substr(path.rfind(':') + 1))) << name;
  }
  ASSERT_TRUE(calls.contains("MPI_Init"));
  EXPECT_THAT(calls, testing::ContainerEq(calls_declared_in("mpi.h")));
}

TEST(Exports, OfThePrivateLibrariesCannotClashWithAProgramsNames) {
  EXPECT_EQ(exports_of("libisomer_network.so"),
            (Names{"isomer_describe_network", "isomer_make_network"}));
  const Names core = exports_of("libisomer_core.so");
  ASSERT_FALSE(core.empty());
  EXPECT_THAT(core, Each(HasSubstr("isomer::")));
}

/// An inline variable, or a static one in an inline function, would be copied into each library.
TEST(Libraries, HaveNoCopyOfAVariableOfTheCore) {
  const Names core = symbols_of("libisomer_core.so", "--defined-only", "Bu");
  ASSERT_FALSE(core.empty());
  for (const char* library : {"libisomer.so", "libmpi_abi.so", "libisomer_network.so"}) {
    for (const std::string& name : symbols_of(library, "--defined-only", "bd")) {
      EXPECT_FALSE(name.starts_with("isomer::") && core.contains(name)) << library << ": " << name;
    }
  }
}

/// An OpenSHMEM program may link with any MPI.
TEST(Libraries, OfOpenShmemNeitherDefineNorNeedMpisNames) {
  for (const char* library : {"libisomer.so", "libisomer_core.so"}) {
    const Names names = symbols_of(library, "--dynamic", "BDRTUVWw");
    ASSERT_FALSE(names.empty());
    EXPECT_THAT(names, Each(Not(testing::ContainsRegex("^P?MPIX?_"))));
  }
}

}  // namespace
}  // namespace testing_support
