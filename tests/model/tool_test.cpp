// The shape of what `isomer model` gives. Its timings are never judged.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sched.h>

#include "model/costs.hpp"
#include "model/file.hpp"
#include "support/folders.hpp"
#include "support/installed.hpp"
#include "support/run_job.hpp"

namespace isomer::model {
namespace {

using namespace testing_support;
using testing::HasSubstr;

std::string tool_in_build_tree() { return build_root() / "tools/isomer/isomer"; }

void expect_every_row(const std::string& report) {
  const std::size_t second = report.find("Between two simulated nodes");
  ASSERT_NE(second, report.npos) << report;
  for (const std::string_view name : operation_names) {
    const auto has_row = testing::ContainsRegex(
        fmt::format("\n  {} [0-9KiB]* +[0-9.]+ .s +[0-9.]+ .s +[-+][0-9]+%  [a-zA-Z0-9]", name));
    EXPECT_THAT(report.substr(0, second), has_row);
    EXPECT_THAT(report.substr(second), has_row);
  }
  EXPECT_THAT(report, HasSubstr("100,000 ranks on 1,000 nodes: a prediction"));
}

TEST(ModelTool, ShowsTheAlgorithmsForAnyJobAndThoseThatAreForced) {
  const auto shown = [](const std::string& forced) {
    return run_command({tool_in_build_tree(), "model", "--ranks", "4096", "--nodes", "4096"},
                       {.env = {"ISOMER_MODEL=built-in", "ISOMER_COLLECTIVES=" + forced}})
        .out;
  };
  EXPECT_THAT(shown(""), testing::ContainsRegex("allreduce +8B +recursive-doubling +87.6 us"));
  EXPECT_THAT(shown(""), testing::ContainsRegex("allreduce +1MiB +rabenseifner"));
  EXPECT_THAT(shown(" Allreduce = ring, "), testing::ContainsRegex("allreduce +8B +ring"));
  EXPECT_THAT(run_command({tool_in_build_tree(), "model", "--ranks", "2", "--nodes", "3"}).err,
              HasSubstr("--nodes 3 needs --ranks"));
}

TEST(ModelTool, ReportsSavesAndDrawsFromAMovedInstallation) {
  const ScratchFolder home;
  const JobResult result = run_command(
      {installed_prefix() / "bin/isomer", "model", "--save", "--svg", home.path() / "costs.svg"},
      {.env = {"HOME=" + home.path().string(), "XDG_CONFIG_HOME", "LD_LIBRARY_PATH"}});
  if (result.err.find("since the machine is busy") != std::string::npos) GTEST_SKIP() << result.err;
  ASSERT_EQ(result.status, 0) << result;
  expect_every_row(result.out);
  const Reading saved = model::read_file(home.path() / ".config/isomer/model");
  ASSERT_TRUE(std::holds_alternative<Parameters>(saved));
  EXPECT_NE(file_text(std::get<Parameters>(saved)), file_text({}));
  EXPECT_THAT(testing_support::read_file(home.path() / "costs.svg"),
              AllOf(testing::StartsWith("<svg"), HasSubstr(">long send 256KiB<"),
                    testing::Not(HasSubstr("nan")), testing::EndsWith("</svg>\n")));
}

TEST(ModelTool, SaysWhatItCannotMeasure) {
  const JobResult result =
      run_command({"taskset", "-c", std::to_string(sched_getcpu()), tool_in_build_tree(), "model"},
                  {.env = {"ISOMER_KERNEL_COPY=off"}});
  ASSERT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.out, HasSubstr("Only one core is usable"));
  EXPECT_THAT(result.out, HasSubstr("Kernel copies are forbidden"));
  expect_every_row(result.out);
}

TEST(ModelTool, SavesNothingIfTheJobFails) {
  const ScratchFolder folder;
  const JobResult result =
      run_command({tool_in_build_tree(), "model", "--save", folder.path() / "model"},
                  {.env = {"ISOMER_LANES=many"}});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("ISOMER_LANES is 'many'"));
  EXPECT_TRUE(is_empty(folder.path()));
}

TEST(ModelTool, SavesNothingOnABusyMachine) {
  const ScratchFolder folder;
  const std::string core = std::to_string(sched_getcpu());
  const Process stranger({"taskset", "-c", core, "sh", "-c", "while :; do :; done"});
  const JobResult result = run_command(
      {"taskset", "-c", core, tool_in_build_tree(), "model", "--save", folder.path() / "model"},
      {.timeout = std::chrono::minutes(2)});
  EXPECT_EQ(result.status, 2) << result;
  EXPECT_THAT(result.err, HasSubstr("not saved, since the machine is busy"));
  EXPECT_TRUE(is_empty(folder.path()));
}

TEST(ModelTool, RefusesBadOptions) {
  for (const auto& [option, complaint] : {std::pair{"--svg", "--svg needs a file"},
                                          {"--host=a", "must name two hosts"},
                                          {"--host=a,", "must name two hosts"},
                                          {"--sav", "no option '--sav'"},
                                          {"--save", "HOME is not set"}}) {
    const JobResult result =
        run_command({tool_in_build_tree(), "model", option}, {.env = {"HOME", "XDG_CONFIG_HOME"}});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr(complaint));
  }
}

}  // namespace
}  // namespace isomer::model
