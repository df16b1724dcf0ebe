// Jobs inside a Slurm allocation, with a script in place of srun.
#include <gmock/gmock.h>

#include "launcher_shell.hpp"

namespace {

using namespace testing_support;
using testing::HasSubstr;

class InSlurm : public LauncherShell {
 protected:
  void SetUp() override {
    add_script("show",
               "echo $PMI_RANK/$PMI_SIZE $SLURMD_NODENAME $MPI_LOCALRANKID/$MPI_LOCALNRANKS $A $B "
               "$LD_OWN");
    add_script("bin/batch",
               "SLURM_JOB_ID=7 SLURM_JOB_NODELIST='n[1-2]' SLURM_TASKS_PER_NODE=2,1 "
               "SLURMD_NODENAME=n1 exec \"$@\"");
    create_symlink(source_root() / "tests/tools/programs/srun.sh", folder.path() / "bin/srun");
  }
};

TEST_F(InSlurm, TheJobSpansTheAllocation) {
  EXPECT_EQ(sorted_output("B=b batch oshrun show"), "0/3 n1 0/2 b\n1/3 n1 1/2 b\n2/3 n2 0/1 b\n");
  EXPECT_THAT(read_file(folder.path() / "srun.log"), HasSubstr("--mpi=pmix\n"));
}

TEST_F(InSlurm, AJobThatFitsThisNodeNeedsNoSrun) {
  EXPECT_EQ(shell("batch oshrun -n 2 $joins exchange && test ! -e srun.log").status, 0);
}

TEST_F(InSlurm, EachProgramGetsItsOwnVariablesAndTheJobs) {
  EXPECT_EQ(sorted_output("B=b batch oshrun -genvnone -x A=all -x LD_OWN=ld -H n2 show : -H n1 "
                          "-env A : -envlist B show"),
            "0/2 n2 0/1 all ld\n1/2 n1 0/1 : b ld\n");
}

TEST_F(InSlurm, ARankIsToldWhichVariablesAreJobWide) {
  EXPECT_THAT(sorted_output("B=b batch oshrun -H n2 -x A=1 printenv PMIX_ISOMER_JOB_WIDE"),
              testing::ContainsRegex("(^|=)A=\n"));
}

TEST_F(InSlurm, RanksAreBoundOnTheirOwnNodes) {
  EXPECT_EQ(
      sorted_output("HWLOC_SYNTHETIC='package:2 core:64 pu:1' batch oshrun --map-by socket:PE=8 "
                    "--report-bindings true 2>&1 | cut -d' ' -f3,10"),
      "0 0-7\n1 64-71\n2 0-7\n");
}

TEST_F(InSlurm, InputAndOutputGoWhereTheyAreSent) {
  EXPECT_EQ(
      sorted_output(
          "echo in | batch oshrun -ppn 1 --stdin 1 -l -outfile-pattern o.%r -errfile-pattern e "
          "sh -c 'cat; echo err >&2'; grep . o.? e"),
      "e:[0] err\ne:[1] err\no.1:[1] in\n");
}

TEST_F(InSlurm, ARanksEndIsKeptAndItsTroubleIsNamed) {
  EXPECT_EQ(shell("batch oshrun -l sh -c 'exit $PMI_RANK'").status, 2);
  EXPECT_EQ(shell("batch oshrun -l sh -c 'kill -KILL $$'").status, 137);
  const JobResult missing = shell("batch oshrun absent");
  EXPECT_EQ(missing.status, 127);
  EXPECT_THAT(missing.err, testing::ContainsRegex("rank 2 on .*: cannot run 'absent'"));
}

TEST_F(InSlurm, SignalsThatSrunKeepsAreSentToItsStep) {
  remove(folder.path() / "bin/srun");
  add_script("bin/srun", R"(for word; do [[ $word != --job-name=* ]] || echo "7.0 other
7.1 ${word#*=}" >steps; done; kill -CONT $PPID; until [ -s signalled ]; do sleep 0.01; done)");
  add_script("bin/squeue", "cat steps");
  add_script("bin/scancel", "echo $@ >>signalled");
  EXPECT_EQ(shell("batch oshrun --timeout 20 true && cat signalled").out, "--signal=CONT 7.1\n");
}

TEST_F(InSlurm, WithoutSrunTheJobIsRefused) {
  const JobResult result = shell("batch env PATH=/absent $(type -p oshrun) true");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("PATH has no srun; --host localhost keeps it here"));
}

}  // namespace
