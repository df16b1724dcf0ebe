// Output that could not be written, and a node that was lost, never end in status 0.
#include <gmock/gmock.h>

#include "support/folders.hpp"
#include "support/installed.hpp"
#include "support/run_job.hpp"

namespace {

using namespace testing_support;
using testing::HasSubstr;

/// `script` has the installed programs in its PATH, and before them a launcher that runs
/// `launcher`.
JobResult run_shell(const std::string& script, const std::string& launcher = "") {
  const ScratchFolder folder;
  write_file(folder.path() / "prterun", "#!/bin/sh\n" + launcher);
  permissions(folder.path() / "prterun", std::filesystem::perms::owner_all);
  return run_command({"bash", "-c", R"(set -o pipefail; cd "$0"; PATH=$0:$1:$PATH; )" + script,
                      folder.path(), installed_prefix() / "bin"});
}

TEST(LostOutput, OnAFullDiskEndsTheJobAndIsNamed) {
  for (const char* const command : {"oshrun -n 2 echo a", "oshrun -n 2 yes", "oshrun --host a,b p",
                                    "oshrun --help", "isomer info", "mpicc -show"}) {
    const JobResult result = run_shell(command + std::string(" >/dev/full"), "exec yes");
    EXPECT_NE(result.status, 0) << command;
    EXPECT_THAT(result.err, HasSubstr("No space left on device")) << command;
  }
  EXPECT_EQ(run_shell("oshrun -n 1 sh -c 'echo a >&2' 2>/dev/full").status, 1);
}

TEST(LostOutput, BeyondTheLimitOnFileSizeIsNamed) {
  const JobResult result = run_shell("(ulimit -f 100; oshrun -n 2 yes >out) 2>&1 | cat");
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, HasSubstr("File too large"));
}

TEST(LostOutput, ToAReaderThatHasGoneEndsAsInAShell) {
  const JobResult result = run_shell(
      "oshrun -n 1 sh -c 'until [ -e gone ]; do :; done; echo a' | (exec <&-; touch gone)");
  EXPECT_EQ(result.status, 141);
  EXPECT_EQ(result.err, "");
}

TEST(LostNode, IsAFailureThoughTheLauncherSaysOtherwise) {
  const std::string in_two_parts =
      "printf 'PRTE has lost commu' >&2; sleep 0.1; echo 'nication with a remote daemon.' >&2";
  const JobResult result = run_shell("oshrun --host a,b p", in_two_parts);
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("remote daemon.\noshrun: the job has lost a node"));
}

TEST(HostLauncher, KeepsItsInputAndStatusAndGetsOshrunsSignals) {
  const JobResult result = run_shell("echo in | oshrun --host a,b p", "cat; exit 7");
  EXPECT_EQ(result.status, 7);
  EXPECT_EQ(result.out, "in\n");
  EXPECT_EQ(run_shell("oshrun --host a,b p",
                      "trap 'exit 9' TERM; kill $PPID; while :; do sleep 0.01; done")
                .status,
            9);
}

}  // namespace
