// How oshrun starts ranks and carries their input and output.
#include <gmock/gmock.h>
#include <sched.h>

#include <algorithm>
#include <sstream>

#include "support/run_job.hpp"
#include "support/sanitizers.hpp"

namespace {

using namespace testing_support;
using testing::HasSubstr;

Words sorted_lines(const std::string& text) {
  Words lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  std::ranges::sort(lines);
  return lines;
}

/// In the script, $0 is oshrun and $1 is a program that joins its job.
JobResult run_script(const std::string& script) {
  return run_command({"sh", "-c", script, oshrun_path(), job_program("job_scenarios")});
}

TEST(Oshrun, RunsProgramsThatNeverJoin) {
  const JobResult result = run_job({"-np", "3", "--oversubscribe", "printenv", "PMIX_RANK"});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(sorted_lines(result.out), (Words{"0", "1", "2"}));
  EXPECT_EQ(result.err, "");
}

TEST(Oshrun, GivesEachProgramItsRanksAndVariables) {
  const std::string print = "echo $PMIX_RANK $A $B $C $D $0";
  const JobResult result = run_job(
      {"-x", "A=1=1", "-x", "D", "-genv", "B", "all", "-n",    "2",  "-env", "B",  "own", "sh",
       "-c", print,   "-n", ":", "-env",  "C", "",    "--n=1", "--", "sh",   "-c", print, "last"},
      {.env = {"C=c", "D=d"}});
  EXPECT_EQ(sorted_lines(result.out),
            (Words{"0 1=1 own c d -n", "1 1=1 own c d -n", "2 1=1 all d last"}))
      << result;
}

TEST(Oshrun, GivesEachProgramTheValueThatItExports) {
  const JobResult result = run_job({"-n", "1", "-x", "A=1", "sh", "-c", "test $A = 1", ":",  //
                                    "-n", "1", "-x", "A=2", "sh", "-c", "test $A = 2"});
  EXPECT_EQ(result.status, 0) << result;
}

TEST(Oshrun, RefusesABadCommandLineInOneLine) {
  const std::vector<std::pair<Words, std::string>> cases{
      {{}, "no program to run"},
      {{"-n", "2", "true", ":"}, "no program to run"},
      {{"-n"}, "-n takes N"},
      {{"-env", "A"}, "-env takes NAME VALUE"},
      {{"-n", "0", "true"}, "ranks is '0', but must be from 1 to 1048576"},
      {{"-n", "two", "true"}, "ranks is 'two'"},
      {{"-n", "4096", "true", ":", "true"}, "4097 ranks"},
      {{"-genv", "=1", "true"}, "'' is not the name of a variable"},
      {{"--frobnicate", "true"}, "no option '--frobnicate'"},
      {{"--oversubscribe=1", "true"}, "takes no value"},
      {{"--bind-to", "chair", "true"}, "--bind-to 'chair': it must be share, none, hwthread"},
      {{"--abi", "lam", "true"}, "--abi 'lam': it must be auto, none, mpich or openmpi"},
      {{"--timeout", "2e9", "true"}, "up to 1000000000"},
      {{"-n", "1048577", "true"}, "must be from 1 to 1048576"},
      {{"--timeout", "-1", "true"}, "positive number of seconds"},
      {{"--timeout", "5m", "true"}, "positive number of seconds"},
      {{"-n", "2", "--simulate-nodes", "3", "true"}, "3 simulated nodes need as many ranks"},
  };
  for (const auto& [arguments, complaint] : cases) {
    const JobResult result = run_job(arguments);
    EXPECT_EQ(result.status, 2) << result;
    EXPECT_THAT(sorted_lines(result.err), testing::ElementsAre(HasSubstr(complaint)));
  }
}

TEST(Oshrun, PrintsItsHelpAndVersion) {
  EXPECT_THAT(run_job({"--help"}).out, HasSubstr("--simulate-nodes K"));
  EXPECT_EQ(run_job({"--version"}).out, "oshrun (Isomer) " ISOMER_VERSION "\n");
}

TEST(Oshrun, AProgramThatCannotRunGivesOneLineAndAShellsStatus) {
  const JobResult missing = run_job({"sleep", "100", ":", "-n", "3", "no-such-program"});
  EXPECT_EQ(missing.status, 127);
  EXPECT_EQ(missing.err, "oshrun: cannot run 'no-such-program': No such file or directory\n");
  EXPECT_EQ(run_job({"-n", "2", "/dev/null"}).status, 126);
}

TEST(Oshrun, FindsAProgramInTheWorkingFolder) {
  EXPECT_EQ(run_script(R"(cd "${1%/*}" && "$0" -n 1 job_scenarios exchange)").status, 0);
}

TEST(Oshrun, OnlyRankZeroReadsStandardInput) {
  const JobResult result =
      run_job({"sed", "s/^/zero /", ":", "-n", "2", "cat"}, {.input = "a\nb\n"});
  EXPECT_EQ(result.out, "zero a\nzero b\n");
}

TEST(Oshrun, ForwardsWholeLinesToTheRightStream) {
  const std::string script =
      "printf '<'; printf '[' >&2; sleep 0.05; echo $PMIX_RANK'>'; "
      "echo ']' >&2; [ $PMIX_RANK != 0 ] || printf unfinished";
  const JobResult result = run_job({"-n", "3", "sh", "-c", script});
  EXPECT_EQ(sorted_lines(result.out), (Words{"<0>", "<1>", "<2>", "unfinished"}));
  EXPECT_EQ(result.err, "[]\n[]\n[]\n");
}

TEST(Oshrun, LosesNothingOfALargeOutput) {
  const JobResult lines = run_job({"-n", "2", "sh", "-c", "yes abcdefg$PMIX_RANK | head -n 20000"});
  Words expected(20000, "abcdefg0");
  expected.resize(40000, "abcdefg1");
  EXPECT_TRUE(sorted_lines(lines.out) == expected);
  EXPECT_EQ(run_job({"-n", "2", "head", "-c", "3000000", "/dev/zero"}).out.size(), 6000000U);
}

TEST(Oshrun, EndsQuietlyWhenItsReaderDoes) {
  const JobResult result = run_script(R"("$0" -n 2 yes | head -n 1)");
  EXPECT_EQ(result.out, "y\n");
  EXPECT_EQ(result.err, "");
}

TEST(Oshrun, RunsWithClosedStreams) {
  EXPECT_EQ(run_script(R"("$0" -n 2 "$1" describe <&- >&- 2>&-)").status, 0);
}

TEST(Oshrun, BindsWithinItsOwnMask) {
  const std::string processor = std::to_string(sched_getcpu());
  const JobResult result = run_script("taskset -c " + processor +
                                      R"( "$0" -n 2 grep Cpus_allowed_list /proc/self/status)");
  EXPECT_EQ(sorted_lines(result.out), Words(2, "Cpus_allowed_list:\t" + processor));
}

TEST(Oshrun, GivesRanksDifferentProcessors) {
  cpu_set_t mask;
  if (sched_getaffinity(0, sizeof mask, &mask) != 0 || CPU_COUNT(&mask) < 2) {
    GTEST_SKIP() << "there is only one processor";
  }
  const Words masks =
      sorted_lines(run_job({"-n", "2", "grep", "Cpus_allowed:", "/proc/self/status"}).out);
  ASSERT_EQ(masks.size(), 2U);
  EXPECT_NE(masks[0], masks[1]);
}

TEST(Oshrun, RanksInheritNoDescriptorMaskOrLimitOfItsOwn) {
  const std::string report = "sh -c 'ls /proc/self/fd; ulimit -n'";
  for (const std::string& command : {report, std::string("grep SigBlk /proc/self/status")}) {
    const JobResult launched = run_script(R"(ulimit -S -n 100; "$0" true : )" + command);
    EXPECT_EQ(launched.out, run_script("ulimit -S -n 100; " + command).out);
  }
}

TEST(Oshrun, ALateRankGetsTheUsersDescriptorsButNoEarlierRanksSocket) {
  const std::string list = "ls /proc/self/fd";
  const JobResult launched = run_script(R"("$0" -n 16 "$1" exchange : sh -c ')" + list +
                                        R"(; exec "$0" exchange' "$1" 7<&0)");
  EXPECT_EQ(launched.out, run_script(list + " 7<&0").out);
}

TEST(Oshrun, RunsAFullNodeWithinTheUsualLimitOnDescriptors) {
  SKIP_IF_SANITIZED("so many sanitized ranks take minutes");
  const JobResult result = run_script(R"(ulimit -n 1024; "$0" -n 256 "$1" exchange)");
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.err, "");
}

TEST(Oshrun, NamesALimitThatIsTooLow) {
  EXPECT_EQ(run_script(R"(ulimit -n 64; "$0" -n 64 true)").err,
            "oshrun: 64 ranks need 224 descriptors, but the limit is 64 (see ulimit -n)\n");
}

TEST(Oshrun, HasSocketsOnLoopbackAlone) {
  // The rank prints the local address of each socket that its parent holds.
  const JobResult result = run_job({"-n", "1", "sh", "-c", R"sh(
    for inode in $(readlink /proc/$PPID/fd/* | sed -n 's/socket:.\([0-9]*\)./\1/p'); do
      cat /proc/net/tcp* /proc/net/udp* | awk -v inode=$inode '$10 == inode { print $2 }'
    done)sh"});
  EXPECT_THAT(sorted_lines(result.out), testing::ElementsAre(testing::StartsWith("0100007F:")));
}

}  // namespace
