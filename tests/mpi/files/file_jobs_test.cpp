// Files on a system that misbehaves, and files in oshrun's reports.
#include <gmock/gmock.h>

#include "support/folders.hpp"
#include "support/run_job.hpp"

namespace testing_support {
namespace {

class FileJobs : public testing::Test {
 protected:
  JobResult run(Words options, const Words& scenarios) const {
    options.push_back(job_program("file_scenarios"));
    options.insert(options.end(), scenarios.begin(), scenarios.end());
    return run_job(options, {.env = {"FOLDER=" + folder.path().string()}});
  }

  const ScratchFolder folder;
  const std::string path = folder.path() / "data";
};

TEST_F(FileJobs, SurviveShortTransfersAndReportRefusedOnesOnEveryRank) {
  for (const char* const nodes : {"1", "2"}) {
    const JobResult result =
        run({"-n", "3", "--simulate-nodes", nodes}, {"stutter", "refuse", "fail_at_close"});
    EXPECT_EQ(result.status, 0) << result;
  }
}

TEST_F(FileJobs, AreCountedByFileInTheReport) {
  const std::string page = folder.path() / "page.html";
  const JobResult result = run({"-n", "2", "--report", page}, {"stutter"});
  ASSERT_EQ(result.status, 0) << result;
  const std::string html = read_file(page);
  ASSERT_THAT(html, testing::HasSubstr(path));
  EXPECT_THAT(html.substr(html.find(path, html.find("<h2>Files")), 300),
              testing::ContainsRegex(">4<.*>400 B<.*>2<.*>200 B<"));
}

TEST_F(FileJobs, ThatHangNameTheFile) {
  const JobResult result = run({"-n", "2", "--timeout", "2"}, {"leave_one_out"});
  EXPECT_EQ(result.status, 124);
  EXPECT_THAT(result.err, testing::HasSubstr("MPI_File_write_at_all"));
  EXPECT_THAT(result.err, testing::HasSubstr("the file '" + path + "'"));
}

}  // namespace
}  // namespace testing_support
