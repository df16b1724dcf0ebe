// oshrun --report, judged by its page.
#include <gmock/gmock.h>

#include <filesystem>

#include "support/folders.hpp"
#include "support/run_job.hpp"

namespace {

using namespace testing_support;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::UnorderedElementsAre;

class Report : public testing::Test {
 protected:
  /// Runs the job, and reads its page.
  JobResult run(Words options, const Words& scenario, int status = 0) {
    options.insert(options.end(), {"--report", file, job_program("report_scenarios")});
    options.insert(options.end(), scenario.begin(), scenario.end());
    JobResult result = run_job(options, {.env = {"ISOMER_KERNEL_COPY=off"}});
    EXPECT_EQ(result.status, status) << result;
    page = read_file(file);
    return result;
  }

  /// What lies between each `start` and the next `end`.
  static Words pieces(const std::string& text, const std::string& start, const std::string& end) {
    Words found;
    for (std::size_t at = 0; (at = text.find(start, at)) != std::string::npos;) {
      at += start.size();
      found.push_back(text.substr(at, text.find(end, at) - at));
    }
    return found;
  }

  Words cells_of(const std::string& map) const {
    return pieces(pieces(page, "<figcaption><b>" + map, "</figure>").at(0), "<title>",
                  " operation");
  }

  /// The cells after the first, without their bars, and with a bar between any two.
  std::string row(const std::string& name) const {
    const Words rows = pieces(page, "<tr><td>" + name, "</tr>");
    std::string text;
    for (const std::string& cell : pieces(rows.empty() ? "" : rows[0], "<td>", "</td>")) {
      if (!cell.starts_with('<')) text += (text.empty() ? "" : "|") + cell;
    }
    return text;
  }

  void expect_known_traffic() const {
    EXPECT_THAT(cells_of("MPI messages"),
                UnorderedElementsAre("0 → 1: 800 B in 100", "1 → 0: 0 B in 100",
                                     "2 → 3: 512 KiB in 1", "0 → 2: 1 MiB in 1"));
    EXPECT_THAT(cells_of("MPI window accesses"),
                UnorderedElementsAre("1 → 0: 40 B in 5", "1 → 3: 40 B in 5"));
    EXPECT_THAT(cells_of("OpenSHMEM puts"), UnorderedElementsAre("2 → 3: 448 B in 7"));
    EXPECT_THAT(cells_of("OpenSHMEM gets"), UnorderedElementsAre("3 → 0: 56 B in 7"));
    EXPECT_THAT(cells_of("OpenSHMEM atomics"), UnorderedElementsAre("0 → 1: 56 B in 7"));
    // Between nodes, rank 0 passes on the part of its neighbour too.
    EXPECT_THAT(cells_of("Parts of collectives"),
                testing::Contains(testing::MatchesRegex("0 → 3: (100|200) B in 1")));
    EXPECT_EQ(row("halo"), "202|1.5 MiB|0|0 B|4|400 B");
    EXPECT_THAT(row("table"), testing::StartsWith("0|0 B|5|40 B|"));
    EXPECT_THAT(row("the window &#39;own&#39;"), testing::StartsWith("0|0 B|5|40 B|"));
    EXPECT_EQ(row("1 MiB to under 4 MiB"), "1|1 MiB");
    EXPECT_EQ(row("Staged"), "1|512 KiB");
    EXPECT_NE(row("Lane"), "");
    EXPECT_THAT(page, Not(HasSubstr("class=\"alarm\"")));
  }

  ScratchFolder folder;
  std::string file = folder.path() / "the report.html";
  std::string page;
};

TEST_F(Report, CountsExactlyOnOneNode) {
  run({"-n", "4"}, {"traffic"});
  expect_known_traffic();
  EXPECT_EQ(row("Direct"), "26|600 B");
  EXPECT_EQ(row("From a segment"), "1|1 MiB");
  EXPECT_EQ(row("Network"), "");
}

TEST_F(Report, CountsExactlyOnTwoNodes) {
  run({"-n", "4", "--simulate-nodes", "2"}, {"traffic"});
  expect_known_traffic();
  EXPECT_EQ(row("Direct"), "19|544 B");
  EXPECT_EQ(row("From a segment"), "");
  EXPECT_THAT(row("Network"), testing::EndsWith("|1 MiB"));
  EXPECT_EQ(row("RDMA"), "");
  EXPECT_THAT(page, HasSubstr("4 of the ranks reached other nodes through TCP on lo, by messages"));
}

TEST_F(Report, TellsRdmaFromMessages) {
  run({"-n", "4", "--simulate-nodes", "2", "-x", "ISOMER_NETWORK=rdma"}, {"traffic"});
  EXPECT_THAT(row("RDMA"), testing::EndsWith("|1 MiB"));
  EXPECT_THAT(page, HasSubstr("through TCP on lo, by RDMA"));
}

TEST_F(Report, LosesNoCountAmongThreads) {
  run({"-n", "2", "--bind-to", "none"}, {"threads"});
  EXPECT_THAT(cells_of("MPI messages"), UnorderedElementsAre("0 → 1: 1.95 KiB in 2,000"));
  EXPECT_THAT(cells_of("OpenSHMEM atomics"),
              UnorderedElementsAre("0 → 0: 1.53 MiB in 200,000", "1 → 0: 1.53 MiB in 200,000"));
}

TEST_F(Report, GroupsTheRanksOfALargeJob) {
  run({"-n", "65"}, {"ring"});
  EXPECT_THAT(cells_of("MPI messages"),
              AllOf(testing::SizeIs(65), testing::Contains("0–1 → 0–1: 1 B in 1"),
                    testing::Contains("64 → 0–1: 1 B in 1")));
}

TEST_F(Report, KeepsNamesAsText) {
  run({"-n", "2"}, {"names", "<script>", "\"&'", "a\xFF\xC0\xAF\x01é\xED\xA0\x80\xE2\x82",
                    std::string(50'000, 'x')});
  for (const std::string& name :
       Words{"&#60;script&#62;", "&#34;&#38;&#39;", "a����é�����", std::string(127, 'x')}) {
    EXPECT_EQ(row(name + "</td>"), "1|1 B|0|0 B|0|0 B") << name;
  }
  EXPECT_THAT(page, HasSubstr("names &#60;script&#62; &#34;&#38;&#39; a�"));
  EXPECT_THAT(page, Not(testing::AnyOf(HasSubstr("<script"), HasSubstr("\xFF"), HasSubstr("\x01"),
                                       HasSubstr(std::string(301, 'x')))));
}

TEST_F(Report, SharesOneRowAmongTooManyNames) {
  Words scenario{"names"};
  for (int name = 0; name < 70; ++name) scenario.push_back("name " + std::to_string(name));
  run({"-n", "2"}, scenario);
  EXPECT_THAT(row("(all others)"), testing::StartsWith("7|7 B|"));  // MPI_COMM_WORLD has a row
}

TEST_F(Report, DescribesAJobWithNoTraffic) {
  run({"-n", "1"}, {"nothing"});
  EXPECT_THAT(page, HasSubstr("whom</h2>\n<p>None."));
  EXPECT_THAT(page, Not(ContainsRegex("[> ](-?nan|inf)[ %<]")));
  EXPECT_EQ(run_job({"-n", "2", "--report", file, "true"}).status, 0);
  EXPECT_THAT(read_file(file), HasSubstr("2 ranks gave no counts"));
}

TEST_F(Report, CountsProbesThatFindNothing) {
  run({"-n", "1"}, {"probe"});
  EXPECT_THAT(row("tests and probes that found nothing"), HasSubstr("|10|"));
}

TEST_F(Report, KeepsTheCountsAndTheLastWaitOfAKilledJob) {
  run({"-n", "2"}, {"kill"}, 137);
  EXPECT_THAT(page, AllOf(HasSubstr("status 137: rank 1 was killed by signal 9"),
                          HasSubstr("2 ranks did not finalise")));
  EXPECT_THAT(cells_of("MPI messages"), UnorderedElementsAre("0 → 1: 1 B in 1"));
  EXPECT_THAT(row("MPI_Probe"), ContainsRegex("[|]1[|].*s on rank 0$"));
}

TEST_F(Report, SaysThatAJobAbortedOrRanOutOfTime) {
  run({"-n", "2"}, {"abort"}, 7);
  EXPECT_THAT(page, HasSubstr("The job ended with status 7"));
  EXPECT_EQ(run_job({"-n", "1", "--timeout", "0.05", "--report", file, "sleep", "9"}).status, 124);
  EXPECT_THAT(read_file(file), HasSubstr("ran out of time"));
}

TEST_F(Report, RefusesABadFileBeforeTheJobStarts) {
  for (const std::string& bad :
       Words{folder.path(), folder.path() / "no/page", "/dev/null", "", "-n"}) {
    const JobResult result = run_job({"-n", "1", "--report", bad, "echo", "started"});
    EXPECT_EQ(result.status, 2) << result;
    EXPECT_EQ(result.out, "");
    EXPECT_THAT(result.err, HasSubstr("'" + bad + "'"));
  }
}

TEST_F(Report, IsWrittenByRankZeroForTheSetting) {
  const JobResult result =
      run_job({"-n", "4", "--simulate-nodes", "2", job_program("report_scenarios"), "traffic"},
              {.env = {"ISOMER_KERNEL_COPY=off", "ISOMER_REPORT=" + file}});
  EXPECT_EQ(result.status, 0) << result;
  page = read_file(file);
  expect_known_traffic();
  EXPECT_THAT(page, AllOf(HasSubstr("4 ranks on 2 nodes"), HasSubstr("scenarios traffic</h1>")));
}

TEST_F(Report, RefusesABadSettingAtTheStart) {
  const JobResult result = run_job({"-n", "2", job_program("report_scenarios"), "nothing"},
                                   {.env = {"ISOMER_REPORT=" + file + "/page"}});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("rank 0: MPI_Init_thread: cannot write '" + file + "/page'"));
}

TEST_F(Report, GivesWaitsByCallSite) {
  run({"-n", "2"}, {"two_sites"});
  EXPECT_THAT(pieces(page, "<tr><td>MPI_Probe at report_scenarios.cpp:", "</tr>"),
              UnorderedElementsAre(ContainsRegex("<td>1</td><td>[^<]* on rank 0"),
                                   ContainsRegex("<td>2</td><td>[^<]* on rank 0")));
  EXPECT_THAT(row("MPI_Probe</td>"), HasSubstr("|3|"));
}

TEST_F(Report, FailsTheJobIfThePageCannotBeSaved) {
  const JobResult result = run_job({"-n", "1", "--report", file, "mkdir", file});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.err, HasSubstr("cannot write '" + file + "'"));
}

TEST_F(Report, LeavesTheOldPageIfTheProgramIsMissing) {
  write_file(file, "old");
  EXPECT_EQ(run_job({"-n", "1", "--report", file, folder.path() / "missing"}).status, 127);
  EXPECT_EQ(read_file(file), "old");
}

}  // namespace
