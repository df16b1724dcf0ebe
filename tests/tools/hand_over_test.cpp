// What oshrun says to the launchers of several hosts, which a script that prints it stands in for.
#include <gmock/gmock.h>

#include "support/folders.hpp"
#include "support/run_job.hpp"

namespace {

using namespace testing_support;
using testing::EndsWith;
using testing::HasSubstr;

class HandOver : public testing::Test {
 protected:
  /// It prints a host file in place of its path, and oshrun's name without its folder.
  void install(const std::string& name) const {
    write_file(folder.path() / name, R"sh(#!/bin/sh
      for word; do
        case $word in
          /proc/*) word="<$(/bin/cat "$word")>" ;;
          */oshrun) word=oshrun ;;
        esac
        line="$line${line:+ }$word"
      done
      echo "$line$LD_OWN")sh");
    permissions(folder.path() / name, std::filesystem::perms::owner_all);
  }

  JobResult run(const Words& arguments) const {
    Words command{"env",     "-i",         "PATH=" + folder.path().string(), "ISOMER_LANES=4",
                  "OTHER=1", oshrun_path()};
    command.insert(command.end(), arguments.begin(), arguments.end());
    return run_command(command);
  }

  ScratchFolder folder;
};

TEST_F(HandOver, EachLauncherIsAskedInItsOwnWords) {
  const Words job{"--host",       "a,b:2", "--map-by", "ppr:2:package", "--stdin", "none", "--mca",
                  "plm_rsh_args", "-4",    "-n",       "5000",          "p",       "-q"};
  const std::string rest =
      " --stdin none --mca plm_rsh_args -4 --hostfile <a slots=1\nb slots=2> -x ISOMER_LANES -n "
      "5000"
      " oshrun --become-rank=open-mpi --map-by=ppr:2:package -n=5000 p -q\n";
  install("orterun");
  EXPECT_EQ(
      run(job).out,
      "--allow-run-as-root --bind-to none --rank-by slot --oversubscribe --map-by ppr:2:socket" +
          rest);
  install("prterun");
  EXPECT_EQ(run(job).out,
            "--allow-run-as-root --personality ompi --bind-to none --rank-by slot --map-by "
            "ppr:2:package:oversubscribe" +
                rest);
}

TEST_F(HandOver, AProgramHasItsOwnHostsOrElseTheFirst) {
  install("prterun");
  write_file(folder.path() / "hosts", "a\n");
  EXPECT_THAT(
      run({"--hostfile", folder.path() / "hosts", "p", ":", "-H", "b", "-env", "A", "1", "q", ":",
           "r"})
          .out,
      EndsWith(" --host a:* -x ISOMER_LANES -n 1 oshrun --become-rank=open-mpi -n=1 p"
               " : --host b:1 -x ISOMER_LANES -n 1 oshrun --become-rank=open-mpi -n=1 -env=A=1 q"
               " : --host a:* -x ISOMER_LANES -n 1 oshrun --become-rank=open-mpi -n=1 r\n"));
}

TEST_F(HandOver, PrrteMayOversubscribeForSeveralProgramsOnlyIfItMust) {
  install("prterun");
  EXPECT_THAT(run({"-H", "a,b", "p", ":", "q"}).out, HasSubstr("--map-by slot "));
  EXPECT_THAT(run({"-H", "a,b", "p", ":", "-n", "2", "q"}).out, HasSubstr("slot:oversubscribe"));
}

TEST_F(HandOver, ValuesStayOutOfTheArgumentsUnlessTheySteerTheLoader) {
  install("prterun");
  EXPECT_THAT(run({"-hosts", "a", "-x", "KEY=secret", "-x", "LD_OWN=lib", "p"}).out,
              EndsWith(" -x PATH -x ISOMER_LANES -x OTHER -x KEY -x LD_OWN=lib -n 1"
                       " oshrun --become-rank=open-mpi -x=KEY -x=LD_OWN=lib -n=1 p\n"));
}

TEST_F(HandOver, TheTimeoutEndsTheLauncher) {
  install("prterun");
  write_file(folder.path() / "prterun", "#!/bin/sh\nexec /bin/sleep 100");
  const JobResult result = run({"--host", "a", "--timeout", "0.01", "p"});
  EXPECT_EQ(result.status, 124);
  EXPECT_EQ(result.err, "oshrun: the job ran out of time after 0.01 s\n");
}

TEST_F(HandOver, ALaunchersCrashIsNotTakenForTheProgramsOwn) {
  install("prterun");
  write_file(folder.path() / "prterun", "#!/bin/sh\nulimit -c 0; kill -SEGV $$");
  const JobResult result = run({"--host", "a", "p"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err,
              EndsWith("prterun itself crashed with SIGSEGV, so the ranks' status is unknown\n"));
}

TEST_F(HandOver, OnlyOpenMpisMpirunWillDo) {
  const auto expect_advice = [&] {
    const JobResult result = run({"--host", "a", "p"});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr("install one on every host"));
  };
  install("mpirun");
  expect_advice();
  install("ompi_info");
  EXPECT_THAT(run({"--host", "a", "p"}).out, EndsWith(" p\n"));
  remove(folder.path() / "mpirun");
  create_symlink(oshrun_path(), folder.path() / "mpirun");
  expect_advice();
}

TEST_F(HandOver, BadRequestsAreRefusedFirst) {
  install("prterun");
  EXPECT_THAT(run({"--hostfile", "absent", "p"}).err,
              HasSubstr("cannot read the host file 'absent'"));
  EXPECT_THAT(run({"--host", "-n", "2", "p"}).err, HasSubstr("--host '-n': '-n' is not a host"));
  EXPECT_THAT(run({"--host", "a", "--stdin", "all", "p"}).err, HasSubstr("cannot go with"));
  EXPECT_THAT(run({"--host", "a", "-outfile-pattern", "%h", "p"}).err, HasSubstr("needs %r"));
  EXPECT_THAT(run({"--host", "a", "--simulate-nodes", "2", "p"}).err, HasSubstr("cannot go with"));
}

}  // namespace
