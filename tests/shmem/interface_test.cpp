// The headers and the library's symbols, as a program's compiler and linker see them.
#include <gmock/gmock.h>

#include <set>
#include <sstream>
#include <string>

#include "support/folders.hpp"
#include "support/run_job.hpp"

namespace testing_support {
namespace {

/// OpenSHMEM 1.6 lists 1,778. Beyond them are 28 waits and tests for short integers, six cache
/// calls, _my_pe, _num_pes, the four old names of the allocator, and the four of shmemx.h.
constexpr std::size_t shmem_call_count = 1778 + 28 + 6 + 2 + 4 + 4;

JobResult compile_shmem_header(const std::string& header, Words command) {
  command.insert(command.end(), {"-I", source_root() / "include/shmem", "-I",
                                 build_root() / "include/shmem", "-"});
  return run_command(command, {.input = "#include <" + header + ">\n"});
}

/// Before C11 there are no generics, so each word of the text before a "(" is a declared name.
std::set<std::string> declared_shmem_calls() {
  const JobResult result = compile_shmem_header("shmemx.h", {"cc", "-xc", "-std=c99", "-E", "-P"});
  std::istringstream words(result.out);
  std::set<std::string> names;
  std::string previous;
  for (std::string word; words >> word; previous = word) {
    const std::size_t parenthesis = word.find('(');
    if (parenthesis == std::string::npos) continue;
    const std::string name = parenthesis == 0 ? previous : word.substr(0, parenthesis);
    if (!name.starts_with("__")) names.insert(name);
  }
  return names;
}

TEST(ShmemInterface, EveryDeclaredCallIsExportedWeakBesideItsStrongTwin) {
  const JobResult symbols =
      run_command({"nm", "--dynamic", "--defined-only", "--without-symbol-versions",
                   build_root() / "src/libisomer.so"});
  std::istringstream lines(symbols.out);
  std::set<std::string> weak;
  std::set<std::string> exported;
  for (std::string address, kind, name; lines >> address >> kind >> name;) {
    if (name.starts_with("_Z") || kind == "A") continue;
    exported.insert(name);
    if (kind == "W") weak.insert(name);
  }
  EXPECT_EQ(weak.size(), shmem_call_count);
  EXPECT_EQ(exported.size(), 2 * shmem_call_count);
  for (const std::string& name : weak) EXPECT_TRUE(exported.contains("p" + name)) << name;
  EXPECT_THAT(declared_shmem_calls(), testing::ContainerEq(exported));
}

TEST(ShmemInterface, HeadersArePedanticallyValidInEveryDialect) {
  const auto expect_valid = [](const std::string& header, const std::string& language,
                               const std::string& year) {
    // A program's own macros may have the names of types and operations.
    const JobResult result = compile_shmem_header(
        header, {"cc", "-x" + language, "-std=" + language + year, "-pedantic", "-Wall", "-Wextra",
                 "-Werror", "-fsyntax-only", "-Duint=1", "-Dg=1"});
    EXPECT_EQ(result.status, 0) << language << year << result;
  };
  expect_valid("mpp/shmem.h", "c", "89");
  expect_valid("pshmem.h", "c", "99");
  expect_valid("shmemx.h", "c", "11");
  expect_valid("mpp/shmemx.h", "c++", "98");
  expect_valid("mpp/pshmem.h", "c++", "20");
}

TEST(ShmemInterface, GenericsSelectTheTypedCallWhichAProgramMayReplace) {
  const JobResult result = run_job({"-n", "2", job_program("shmem_generics")});
  EXPECT_EQ(result.status, 0) << result;
}

}  // namespace
}  // namespace testing_support
