// The rules of docs/architecture.md about which folder may know what.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <sstream>
#include <string>
#include <vector>

#include "support/folders.hpp"
#include "support/run_job.hpp"

namespace testing_support {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A folder of src/ includes only itself and those in the rows below its own.
const std::vector<Words> layers{
    {"foreign_abi"},                         //
    {"directory", "fortran"},                //
    {"translation"},                         //
    {"shmem", "mpi"},                        //
    {"io"},                                  //
    {"collectives"},                         //
    {"mpi_device"},                          //
    {"polling", "notify"},                   //
    {"checks"},                              //
    {"rma"},                                 //
    {"strict"},                              //
    {"transport"},                           //
    {"symmetric_heap"},                      //
    {"job", "matching", "layout", "model"},  //
    {"progress"},                            //
    {"settings", "diagnostics"},             //
    {"platform", "shared_malloc"},           //
    {"util"},
};

/// The end, if the folder is in no row.
auto row_of(const std::string& folder) {
  return std::ranges::find_if(layers,
                              [&](const Words& row) { return std::ranges::count(row, folder); });
}

struct ConfinedLibrary {
  std::string name;
  Words signs;  // in code, not in comments
  Words homes;
};

const std::vector<ConfinedLibrary> confined_libraries{
    {"UCX", {"<ucp/", "<ucs/", "<uct/", "ucp_", "ucs_", " uct_"}, {"src/transport/ucx/"}},
    {"PMIx", {"<pmix", "PMIx_", "pmix_"}, {"src/job/", "tools/oshrun/"}},
};

std::string first_folder(const std::string& path) { return path.substr(0, path.find('/')); }

bool includes_upwards(const std::string& folder, const std::string& line) {
  if (!line.starts_with("#include")) return false;
  const std::string included = first_folder(line.substr(line.find_first_of("\"<") + 1));
  if (included == "..") return true;
  return included != folder && row_of(included) <= row_of(folder);
}

bool strays(const ConfinedLibrary& library, const std::string& file, const std::string& code) {
  const auto holds_file = [&](const std::string& home) { return file.starts_with(home); };
  const auto in_code = [&](const std::string& sign) { return code.find(sign) != code.npos; };
  return std::ranges::none_of(library.homes, holds_file) &&
         std::ranges::any_of(library.signs, in_code);
}

/// `file` is relative to the project's root.
Words breaches_in(const std::string& file, const std::string& text) {
  const bool layered = file.starts_with("src/");
  const std::string folder = first_folder(file.substr(file.find('/') + 1));
  if (layered && row_of(folder) == layers.end()) return {"belongs to no layer"};

  Words breaches;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    const std::string code = line.substr(0, line.find("//"));
    if (layered && includes_upwards(folder, code)) breaches.push_back("not downwards: " + code);
    for (const ConfinedLibrary& library : confined_libraries) {
      if (strays(library, file, code)) breaches.push_back("names " + library.name + ": " + code);
    }
  }
  return breaches;
}

TEST(Layers, AreKeptByEverySourceFile) {
  int files = 0;
  for (const char* top : {"include", "src", "tools"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(source_root() / top)) {
      const std::string file = entry.path().lexically_relative(source_root());
      if (!file.ends_with(".cpp") && !file.ends_with(".hpp") && !file.ends_with(".h")) continue;
      EXPECT_THAT(breaches_in(file, read_file(entry.path())), IsEmpty()) << file;
      ++files;
    }
  }
  EXPECT_GT(files, 0);
}

TEST(Layers, AreBrokenByIncludesThatGoUpOrSideways) {
  for (const char* line : {"#include \"rma/symmetric.hpp\"", "#include <layout/buffer.hpp>",
                           "#include \"../rma/symmetric.hpp\""}) {
    EXPECT_THAT(breaches_in("src/job/a.cpp", line), ElementsAre(HasSubstr("not downwards")));
  }
  EXPECT_THAT(breaches_in("src/new/a.cpp", ""), ElementsAre("belongs to no layer"));
}

TEST(Layers, AreBrokenByALibraryOutsideItsHome) {
  EXPECT_THAT(breaches_in("src/rma/a.cpp", "ucp_ep_h peer;"), ElementsAre(HasSubstr("UCX")));
  EXPECT_THAT(breaches_in("src/rma/a.cpp", "#include <pmix.h>"), ElementsAre(HasSubstr("PMIx")));
  EXPECT_THAT(breaches_in("src/transport/ucx/a.cpp", "ucp_ep_h peer;  // PMIx_Get"), IsEmpty());
}

}  // namespace
}  // namespace testing_support
