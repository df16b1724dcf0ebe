// The library defines what <mpi.h> declares, and the table in docs/mpi.md lists it.
#include <fnmatch.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <sstream>

#include "mpi/abi/calls.hpp"

namespace testing_support {
namespace {

/// What stands in backquotes in the rows of the table, where `*` is any text and `(v,w)` is `v`,
/// `w` or nothing.
struct Entry {
  std::string text;

  bool covers(std::string call) const {
    if (call.ends_with("_c")) call.resize(call.size() - 2);
    std::string pattern = "MPI_";
    for (const char letter : text) {
      if (letter == '(') pattern += '?';
      pattern += letter == ',' ? '|' : letter;
    }
    return fnmatch(pattern.c_str(), call.c_str(), FNM_EXTMATCH) == 0;
  }
};

std::vector<Entry> documented_entries() {
  std::istringstream page(read_file(source_root() / "docs/mpi.md"));
  std::string row;
  while (std::getline(page, row) && row != "| Family | Calls |") continue;
  std::vector<Entry> entries;
  while (std::getline(page, row) && !row.empty()) {
    std::istringstream pieces(row);
    for (std::string text; std::getline(pieces, text, '`') && std::getline(pieces, text, '`');) {
      entries.push_back({text});
    }
  }
  return entries;
}

TEST(MpiLibrary, ExportsWhatItsHeaderDeclares) {
  const auto declared = words_in(declared_calls());
  const auto exported =
      words_in(output_of_script(R"(nm -D --defined-only "$0" | grep ' [TW] ' | grep -oE ' MPI_.*')",
                                build_root() / "src/libmpi_abi.so"));
  ASSERT_TRUE(declared.contains("MPI_Send"));
  for (const std::string& call : declared) EXPECT_TRUE(exported.contains(call)) << call;
  for (const std::string& call : exported) EXPECT_TRUE(declared.contains(call)) << call;
}

TEST(MpiLibrary, DoesWhatItsManualSays) {
  const std::string declared = declared_calls();
  const JobResult tried = run_command({job_program("mpi_try_calls")}, {.input = declared});
  ASSERT_EQ(tried.status, 0) << tried;
  EXPECT_EQ(tried.out, "");

  const auto calls = words_in(declared);
  const auto entries = documented_entries();
  for (const std::string& call : calls) {
    EXPECT_TRUE(std::ranges::any_of(entries, [&](const Entry& each) { return each.covers(call); }))
        << call << " is not in the table";
  }
  for (const Entry& entry : entries) {
    const auto is_covered = [&](const std::string& call) { return entry.covers(call); };
    EXPECT_TRUE(std::ranges::any_of(calls, is_covered)) << entry.text << " names no call";
  }
}

}  // namespace
}  // namespace testing_support
