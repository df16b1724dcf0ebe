// The options and variables that job scripts bring from Hydra and Open MPI.
#include <gmock/gmock.h>

#include "launcher_shell.hpp"

namespace {

using namespace testing_support;
using testing::HasSubstr;
using JobScript = LauncherShell;

TEST_F(JobScript, RanksFindTheirPlaceUnderBothPeersNames) {
  add_script("hydra", "echo $PMI_RANK/$PMI_SIZE $MPI_LOCALRANKID/$MPI_LOCALNRANKS");
  add_script("ompi", "echo $OMPI_COMM_WORLD_{RANK,SIZE,LOCAL_RANK,LOCAL_SIZE,NODE_RANK}");
  EXPECT_EQ(sorted_output("oshrun hydra : ompi"), "0/2 0/2\n1 2 1 2 1\n");
  EXPECT_EQ(sorted_output("oshrun -n 3 --simulate-nodes 2:cyclic hydra"),
            "0/3 0/2\n1/3 0/1\n2/3 1/2\n");
}

TEST_F(JobScript, ThoseNamesDoNotKeepAProgramFromRunningAlone) {
  EXPECT_EQ(shell("oshrun -n 2 env -u PMIX_RANK $joins describe").status, 0);
  EXPECT_THAT(shell("oshrun -n 2 env -u PMIX_RANK PMI_FD=9 $joins describe").err,
              HasSubstr("does not offer PMIx"));
}

TEST_F(JobScript, AProgramHasItsOwnFolderAndPath) {
  add_script("sub/where", "echo ${PWD##*/} $(basename $(pwd -P))");
  add_script("other/true", "echo other");
  EXPECT_EQ(sorted_output(
                "oshrun -wdir sub ./where : -wdir other -path sub where : -path none:other true"),
            "other\nother other\nsub sub\n");
  EXPECT_EQ(sorted_output("oshrun -n 1 -x PATH=$PWD/other true"), "other\n");
  EXPECT_EQ(shell("oshrun -n 2 -wdir absent true").err,
            "oshrun: cannot enter the working folder 'absent': No such file or directory\n");
}

TEST_F(JobScript, ThisHostNeedsNoOtherLauncher) {
  EXPECT_EQ(
      sorted_output("env PATH=/absent $(type -p oshrun) --host localhost:2,$HOSTNAME /bin/echo a"),
      "a\na\na\n");
  EXPECT_EQ(
      shell("oshrun -f <(echo localhost:3) --report page $joins exchange && test -s page").status,
      0);
}

TEST_F(JobScript, ProgramsComeFromAFile) {
  EXPECT_EQ(
      sorted_output(
          R"(printf -- '-genv A=1\r\n-n 2 printenv A\r\necho b\r\n' >f; oshrun -configfile f)"),
      "1\n1\nb\n");
}

TEST_F(JobScript, VariablesAreWithheldAsAsked) {
  add_script("show", "echo $PMI_RANK $A1 $A2 $B $C $ISOMER_LANES");
  const std::string launch = "A1=a1 A2=a2 B=b ISOMER_LANES=4 oshrun ";
  EXPECT_EQ(sorted_output(launch + "-genvnone -genv C=c show : -envlist B show : -envall show"),
            "0 c 4\n1 b c 4\n2 a1 a2 b c 4\n");
  EXPECT_EQ(sorted_output(launch + "-n 1 -genvlist B,A2 show"), "0 a2 b 4\n");
  EXPECT_EQ(sorted_output(launch + "-x 'A*' -envnone show : show"), "0 a1 a2 4\n1 a1 a2 b 4\n");
  EXPECT_EQ(shell("oshrun -n 2 -genvnone $joins exchange").status, 0);
}

TEST_F(JobScript, WhatTunesAnotherLibraryIsIgnoredWithOneLine) {
  const std::string options = " -n 2 --mca btl self,vader -iface ib0 --mca plm_rsh_args -4 true";
  const JobResult result = shell("oshrun" + options);
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.err,
            "oshrun: ignoring what only tunes another MPI: --mca btl self,vader; -iface ib0; --mca "
            "plm_rsh_args=-4\n");
  EXPECT_EQ(shell("oshrun -q" + options).err, "");
}

TEST_F(JobScript, TheReportedBindingIsTheRanksOwn) {
  const std::string ranks = sorted_output(
      "oshrun -n 2 --bind-to hwthread --report-bindings -prepend-pattern 'oshrun: rank %r on %h' "
      R"(sed -n 's/Cpus_allowed_list:\t/ is bound to processors /p' /proc/self/status 2>report)");
  EXPECT_THAT(ranks, HasSubstr("rank 1 on "));
  EXPECT_EQ(ranks, read_file(folder.path() / "report"));
}

TEST_F(JobScript, StandardInputGoesWhereItIsSent) {
  EXPECT_EQ(sorted_output("echo a | oshrun -n 3 -l --stdin 2 cat"), "[2] a\n");
  EXPECT_EQ(sorted_output("echo a | oshrun -n 2 --stdin none cat"), "");
  // Rank 2 never reads, and stays until the others have had everything.
  EXPECT_EQ(
      sorted_output(
          "head -c 1000000 /dev/zero | oshrun --stdin all -n 2 sh -c 'wc -c; touch $PMI_RANK' : "
          "sh -c 'until [ -e 0 -a -e 1 ]; do sleep 0.01; done' : true"),
      "1000000\n1000000\n");
}

TEST_F(JobScript, SuspendingTheLauncherSuspendsWhatRanksHaveStarted) {
  // With job control the launcher has a group of its own, in which it alone is signalled.
  add_script("rank", "sleep 100 & echo $! >pid.$PMI_RANK; wait");
  const JobResult result = shell(R"sh(
      set -m
      oshrun -n 2 --timeout 20 rank &
      until [ -s pid.0 -a -s pid.1 ]; do sleep 0.01; done
      export all="$! $(cat pid.*)"
      await() {
        sh -c 'for each in $all; do until grep -q "State:.$0" /proc/$each/status; do sleep 0.01; done; done' $1
      }
      kill -TSTP $!; await T && echo stopped
      kill -CONT $!; await S && echo running
      kill $!; wait -f $!)sh");
  EXPECT_EQ(result.out, "stopped\nrunning\n") << result;
}

}  // namespace
