// Host files, files of programs and Slurm's lists, and the host that each rank gets from them.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "hosts/layout.hpp"
#include "hosts/slurm.hpp"
#include "requests.hpp"

namespace isomer::oshrun {
namespace {

using testing::HasSubstr;

std::string hosts_read_from(const std::string& text, const std::string& options = "--hostfile h") {
  return text_or_error(
      [&] { return format_host_file(request_for(options + " p", text).programs[0].hosts); });
}

TEST(HostFile, IsReadHoweverItWasSaved) {
  for (const char* const text :
       {"a:4\nb:2", "a slots=4\nb slots=2\n", "\uFEFFa:4\r\n\r\nb:2\r\n", "a:4\rb:2\r",
        "# ours\n  a\tslots = 4 # it's new\n// old\nb : 2#\n", "a:3\nb\nA\nb\n",
        "\"a\" cpu=4\nb Slots=2"}) {
    EXPECT_EQ(hosts_read_from(text), "a slots=4\nb slots=2\n") << text;
  }
  EXPECT_EQ(hosts_read_from("me@a max_slots=3 port=22\n[fd00::1]:2\nfd00::2"),
            "me@a slots=3 max_slots=3 port=22\nfd00::1 slots=2\nfd00::2\n");
}

TEST(HostFile, ABareNameHasItsCoresOrUnderHydrasOptionOneSlot) {
  EXPECT_EQ(hosts_read_from("a"), "a\n");
  EXPECT_EQ(hosts_read_from("a", "-f h"), "a slots=1\n");
}

TEST(HostFile, IsNarrowedByAListOfHosts) {
  EXPECT_EQ(hosts_read_from("a:4\nb:4\nc:4", "--hostfile h -H c,a:2"), "c slots=4\na slots=2\n");
  EXPECT_THAT(hosts_read_from("a", "--hostfile h -H b"), HasSubstr("which the host file lacks"));
}

TEST(HostFile, ABadLineIsNamed) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"a\r\n\r\nb:many", "h:3: the number of slots is 'many'"},
      {"a slots=0", "h:1: the number of slots is '0'"},
      {"a\nb 4", "h:2: '4' follows the host"},
      {"a:2 slots=2", "h:1: 'slots=2' gives the slots of a a second time"},
      {"a slots=4 max_slots=2", "h:1: slots is more than max_slots"},
      {"a,b", "h:1: 'a,b' is not a host"},
      {"-v", "h:1: '-v' is not a host"},
      {{"\xFF\xFE"
        "a\0",
        4},
       "h:1: this is not plain text; if it is UTF-16"},
      {"# none\n", "'h': it names no host"},
  };
  for (const auto& [text, complaint] : cases)
    EXPECT_THAT(hosts_read_from(text), HasSubstr(complaint));
}

/// Such as "2 /folder p|argument; ".
std::string programs_read_from(const std::string& text, const std::string& line = "--app f") {
  return text_or_error([&] {
    std::string all;
    for (const Program& program : request_for(line, text).programs) {
      all += fmt::format("{} {} {}; ", program.ranks.value_or(0), program.folder,
                         fmt::join(program.command, "|"));
    }
    return all;
  });
}

TEST(FileOfPrograms, IsReadHoweverItWasSaved) {
  for (const char* const text :
       {"-n 2 p 'a b'\n-wdir d q", "-n 2 p a' 'b : -wdir d q\n", "-n 2 p \"a b\" :\n-wdir d q",
        "\xEF\xBB\xBF# it's ours\r\n-n 2 \\\r\n p 'a b' # first\r\n\r\n-wdir d\r\nq\r\n"}) {
    EXPECT_EQ(programs_read_from(text), "2  p|a b; 1 d q; ") << text;
  }
}

TEST(FileOfPrograms, TakesDefaultsFromTheCommandLine) {
  EXPECT_EQ(programs_read_from("p\n-n 2 q", "-n 3 -wdir d -configfile f : r"),
            "3 d p; 2 d q; 1  r; ");
}

TEST(FileOfPrograms, ABadLineIsNamed) {
  EXPECT_THAT(programs_read_from("p\n-n x q"), HasSubstr("f:2: -n 'x'"));
  EXPECT_THAT(programs_read_from("p 'a"), HasSubstr("f:1: the quote in 'a is not closed"));
  EXPECT_THAT(programs_read_from("--app f"),
              HasSubstr("f:1: a file of programs cannot name another"));
  EXPECT_THAT(programs_read_from("p\n-n 2"), HasSubstr("f: the file ends without a program"));
  EXPECT_THAT(programs_read_from("p", "--app f q"), HasSubstr("'q' follows a file of programs"));
}

TEST(SlurmLists, AreExpanded) {
  EXPECT_EQ(expand_node_list("n[08-10,7],gpu,r[1-2]c[1,3]x"),
            (Words{"n08", "n09", "n10", "n7", "gpu", "r1c1x", "r1c3x", "r2c1x", "r2c3x"}));
  EXPECT_EQ(expand_counts("4(x2),1"), (std::vector{4, 4, 1}));
  for (const char* const list : {"n[1-", "n[2-1]", "a,,b", "n[1-9999999]"}) {
    EXPECT_THROW(expand_node_list(list), Error) << list;
  }
}

/// The launcher and each rank's host, or the error. This machine is the allocation's `na`, and has
/// 8 slots.
std::string layout_in_allocation(const std::string& line, const Words& more = {}) {
  Words environment = more;
  append(environment, {"SLURM_JOB_ID=1", "SLURM_JOB_NODELIST=na,nb,nc", "SLURMD_NODENAME=na",
                       "SLURM_TASKS_PER_NODE=2(x2),1", "SLURM_JOB_CPUS_PER_NODE=1(x3)"});
  return text_or_error([&] {
    Request request = request_for(line, "nb slots=1 max_slots=1\nnc max_slots=3");
    const Layout layout = lay_out(request, environment, [] { return 8; });
    const char* const launcher = !layout.launcher                        ? "here"
                                 : layout.launcher == HostLauncher::srun ? "srun"
                                                                         : "open-mpi";
    return fmt::format("{}: {}", launcher, fmt::join(layout.host_of_rank, " "));
  });
}

TEST(HostLayout, FollowsTheAllocationAndTheOptions) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"p", "srun: na na nb nb nc"},
      {"-n 2 p", "here: na na"},
      {"-n 7 p", "srun: na na na nb nb nb nc"},
      {"-n 3 p : -n 2 q", "srun: na na nb nb nc"},
      {"-ppn 1 p", "srun: na nb nc"},
      {"-n 4 --map-by ppr:3:node p", "srun: na na na nb"},
      {"--map-by node p", "srun: na nb nc na nb"},
      {"-n 4 --map-by node --rank-by slot p", "srun: na na nb nc"},
      {"-n 4 --rank-by node p", "srun: na nb na nb"},
      {"-H nc.example.org:2,nb p", "srun: nc nc nb"},
      {"-H nb,outside p", "open-mpi: nb outside"},
      {"-H localhost,127.0.0.1 p", "here: localhost localhost"},
      {"-n 2 --simulate-nodes 2 p", "here: localhost localhost"},
      {"-launcher fork -ppn 1 p", "here: localhost"},
      {"-N 1 -n 4 p", "'p' has 4 rank(s), but -N (or ppr:1:node) leaves room for 3"},
      {"--nooversubscribe -n 6 p", "'p' has 6 rank(s), but --nooversubscribe leaves room for 5"},
      {"--hostfile h -n 5 p", "'p' has 5 rank(s), but max_slots leaves room for 4"},
      {"--stdin 5 p", "--stdin names rank 5, but the job has 5 rank(s)"},
  };
  for (const auto& [line, layout] : cases) EXPECT_EQ(layout_in_allocation(line), layout) << line;
  EXPECT_THAT(layout_in_allocation("--universe-size 9 p"),
              HasSubstr("--host localhost keeps the job here"));
}

TEST(HostLayout, InsideAStepSpansTheAllocationOnlyFromItsOneTask) {
  EXPECT_EQ(layout_in_allocation("p", {"SLURM_STEP_NUM_TASKS=1"}), "srun: na nb nc");
  EXPECT_EQ(layout_in_allocation("-n 1 p", {"SLURM_STEP_NUM_TASKS=3"}), "here: localhost");
}

TEST(HostLayout, NamesASlurmVariableThatIsWrong) {
  EXPECT_THAT(layout_in_allocation("p", {"SLURM_TASKS_PER_NODE=2(x"}),
              HasSubstr("SLURM_TASKS_PER_NODE is '2(x'"));
}

TEST(HostLayout, FillsAThousandNodes) {
  Request request = request_for("--map-by node p");
  const Words environment{"SLURM_JOB_ID=1", "SLURM_JOB_NODELIST=n[0001-1000]",
                          "SLURM_TASKS_PER_NODE=128(x1000)"};
  const Words hosts = lay_out(request, environment, [] { return 1; }).host_of_rank;
  ASSERT_EQ(hosts.size(), 128000U);
  EXPECT_EQ(hosts[1001], "n0002");
  EXPECT_EQ(std::ranges::count(hosts, "n1000"), 128);
}

}  // namespace
}  // namespace isomer::oshrun
