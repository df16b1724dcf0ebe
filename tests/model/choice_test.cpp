// Which model a job adopts.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "model/file.hpp"
#include "support/folders.hpp"
#include "support/installed.hpp"
#include "support/run_job.hpp"

namespace isomer::model {
namespace {

using namespace testing_support;
using testing::HasSubstr;

class ModelChoice : public testing::Test {
 protected:
  static std::string save(const std::filesystem::path& file, double line) {
    create_directories(file.parent_path());
    write_file(file, file_text({.line = line}));
    return file;
  }

  JobResult run_at_home(const Words& command, const Words& variables = {}) const {
    Words env{"ISOMER_MODEL", "XDG_CONFIG_HOME", "HOME=" + home.string()};
    env.insert(env.end(), variables.begin(), variables.end());
    return run_command(command, {.env = env});
  }

  ScratchFolder scratch;
  std::filesystem::path home = canonical(scratch.path());
  std::string program = job_program("print_model");
  std::string built_in = fmt::format("line {}\n", Parameters{}.line);
};

TEST_F(ModelChoice, NoFileIsNoNews) {
  const JobResult result = run_at_home({program});
  EXPECT_EQ(result.out, built_in);
  EXPECT_EQ(result.err, "");
}

TEST_F(ModelChoice, TheSettingComesBeforeTheUsersFile) {
  save(home / ".config/isomer/model", 11);
  save(home / "xdg/isomer/model", 12);
  EXPECT_EQ(run_at_home({program}).out, "line 11\n");
  EXPECT_EQ(run_at_home({program}, {"XDG_CONFIG_HOME=" + (home / "xdg").string()}).out,
            "line 12\n");
  EXPECT_EQ(run_at_home({program}, {"ISOMER_MODEL=" + save(home / "a", 13)}).out, "line 13\n");
  const JobResult result = run_at_home({program}, {"ISOMER_MODEL=Built-in"});
  EXPECT_EQ(result.out + result.err, built_in);
}

TEST_F(ModelChoice, TheSitesFileComesLastAndMovesWithTheInstallation) {
  const std::filesystem::path prefix = installed_prefix();
  const std::string sites = save(prefix / "etc/isomer/model", 14);
  const Words installed{"LD_LIBRARY_PATH=" + (prefix / "lib").string()};
  EXPECT_EQ(run_at_home({program}, installed).out, "line 14\n");
  EXPECT_THAT(run_at_home({prefix / "bin/isomer", "info"}).out, HasSubstr("/etc/isomer/model\n"));
  const std::string users = save(home / ".config/isomer/model", 11);
  EXPECT_EQ(run_at_home({program}, installed).out, "line 11\n");
  EXPECT_THAT(run_at_home({prefix / "bin/isomer", "info"}).out, HasSubstr("model      " + users));
  std::filesystem::remove(sites);
}

TEST_F(ModelChoice, EveryRankTakesRankZeros) {
  for (const char* nodes : {"1", "2"}) {
    const JobResult result =
        run_job({"--simulate-nodes", nodes, "-env", "ISOMER_MODEL", save(home / "a", 21), program,
                 ":", "-env", "ISOMER_MODEL", save(home / "b", 22), program,  //
                 ":", "-env", "ISOMER_MODEL", home / "absent", program});
    EXPECT_EQ(result.out, "line 21\nline 21\nline 21\n");
    EXPECT_EQ(result.err, "");
  }
}

TEST_F(ModelChoice, ADamagedFileGivesOneWarningAndNoneOfItsValues) {
  const std::string file = home / "model";
  write_file(file, "format = 1\nline = 5\natomic = fast\n");
  const JobResult result = run_job({"-n", "2", program}, {.env = {"ISOMER_MODEL=" + file}});
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.out, built_in + built_in);
  EXPECT_THAT(result.err, HasSubstr("warning: " + file + ":3: atomic is 'fast'"));
  EXPECT_EQ(std::ranges::count(result.err, '\n'), 1);
  EXPECT_THAT(run_at_home({program}, {"ISOMER_MODEL=" + file + "s"}).err,
              HasSubstr("No such file"));
}

}  // namespace
}  // namespace isomer::model
