// Labels on the ranks' output, and files for it.
#include <gmock/gmock.h>

#include "launcher_shell.hpp"

namespace {

using namespace testing_support;

class RankOutput : public LauncherShell {
 protected:
  void SetUp() override { add_script("both", "echo out; echo err >&2"); }
};

TEST_F(RankOutput, IsLabelledAsByEitherPeer) {
  EXPECT_EQ(sorted_output("oshrun -n 2 -l both 2>&1"), "[0] err\n[0] out\n[1] err\n[1] out\n");
  EXPECT_EQ(sorted_output("oshrun -n 1 --tag-output --merge-stderr-to-stdout both"),
            "[1,0]<stderr>:err\n[1,0]<stdout>:out\n");
  EXPECT_THAT(shell("oshrun -n 1 --output timestamp,rank echo a").out,
              testing::MatchesRegex("\\[[-0-9]{10}T[:0-9]{8}\\]\\[0\\] a\n"));
  EXPECT_THAT(shell("oshrun -prepend-pattern %z true").err,
              testing::HasSubstr("-prepend-pattern '%z'"));
}

TEST_F(RankOutput, HasOneLabelForALineThatComesInParts) {
  EXPECT_EQ(
      shell(
          R"(oshrun -n 1 -l sh -c 'printf a; sleep 0.02; printf "b\r"; sleep 0.02; printf "\nc\rd\n\n"')")
          .out,
      "[0] ab\r\n[0] c\r[0] d\n[0] \n");
}

TEST_F(RankOutput, ThatEndsInACarriageReturnIsShownWhileTheRankRuns) {
  add_script("bar", R"(for step in 1 2; do
      [ $step = 1 ] && printf '1%%\r' || printf '2%%\runfinished'
      until grep -q $step% out; do sleep 0.01; done
    done)");
  EXPECT_EQ(shell("oshrun --timeout 20 true : bar >out && cat out").out, "1%\r2%\runfinished");
}

TEST_F(RankOutput, GoesToOpenMpisFoldersAndOnAsWell) {
  EXPECT_EQ(sorted_output("oshrun -n 2 --output-filename 5% both 2>&1; grep -r . 5%"),
            "5%/1/rank.0/stderr:err\n5%/1/rank.0/stdout:out\n5%/1/rank.1/stderr:err\n5%/1/rank.1/"
            "stdout:out\nerr\nerr\nout\nout\n");
  EXPECT_EQ(sorted_output(
                "oshrun -n 10 --output-filename d:nojobid,nocopy both 2>&1; cat d/rank.09/stdout"),
            "out\n");
}

TEST_F(RankOutput, GoesToHydrasFilesInstead) {
  EXPECT_EQ(sorted_output("echo old >o.1; oshrun -n 2 -outfile-pattern o.%r -errfile-pattern e "
                          "both 2>&1; grep . o.? e"),
            "e:err\ne:err\no.0:out\no.1:out\n");
}

TEST_F(RankOutput, AFileThatCannotBeWrittenFailsTheJob) {
  EXPECT_EQ(shell("oshrun -n 2 -outfile-pattern both/%r true").err,
            "oshrun: cannot write the output file 'both/0': Not a directory\n");
  const JobResult full = shell("oshrun -n 2 -outfile-pattern /dev/full yes");
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.err, testing::HasSubstr("No space left on device"));
}

}  // namespace
