// Every installed command explains itself.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sstream>

#include "support/installed.hpp"
#include "support/run_job.hpp"

namespace testing_support {
namespace {

TEST(EveryCommand, HasHelpAVersionAndAPageWithEachOption) {
  int commands = 0;
  for (const auto& tool : std::filesystem::directory_iterator(installed_prefix() / "bin")) {
    const std::string name = tool.path().filename();
    SCOPED_TRACE(name);
    ++commands;
    const JobResult version = run_command({tool.path(), "--version"});
    EXPECT_EQ(version.status, 0);
    EXPECT_THAT(version.out, testing::ContainsRegex("[0-9]+\\.[0-9]+"));

    const JobResult page = run_command({"man", "--warnings", "--local-file",
                                        installed_prefix() / "share/man/man1" / (name + ".1")},
                                       {.env = {"LC_ALL=C", "MANWIDTH=80"}});
    EXPECT_EQ(page.err, "");
    EXPECT_THAT(page.out, testing::HasSubstr(name));

    const JobResult help = run_command({tool.path(), "--help"});
    EXPECT_THAT(help.out, testing::StartsWith("Usage: "));
    std::istringstream words(help.out);
    for (std::string word; words >> word;) {
      if (!word.starts_with('-')) continue;
      EXPECT_THAT(page.out, testing::HasSubstr(word));
    }
  }
  EXPECT_EQ(commands, 14);
}

}  // namespace
}  // namespace testing_support
