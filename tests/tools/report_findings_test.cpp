// What the report makes of imagined counts.
#include <gmock/gmock.h>

#include "../../tools/oshrun/report/page.hpp"

namespace isomer::oshrun::report {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::Not;

/// Eight ranks that each work for a second, and never wait.
class Findings : public testing::Test {
 protected:
  Findings() {
    for (statistics::Record& record : records) record.life = {1s, {}, 0, 1};
  }

  std::string text(int processors = 8) const {
    return findings({"", "", 1, processors, false, std::ssize(records) > processors},
                    add_up(records, statistics::Clock::time_point(1s)));
  }

  std::vector<statistics::Record> records{8};
};

TEST_F(Findings, AreOnlyThatWaitingIsNoCauseInAnEvenJob) {
  EXPECT_EQ(text(),
            "<ul>\n<li>The ranks were idle for <b>0%</b> of their time, so waiting is not what "
            "slows this job.</li>\n</ul>\n");
  EXPECT_THAT(text(7), HasSubstr("outnumber"));
}

TEST_F(Findings, NameTheCallAndTheRankThatOthersStillWaitFor) {
  for (const int rank : {0, 1, 2, 3, 4, 6, 7}) {
    statistics::Record& record = records[static_cast<std::size_t>(rank)];
    record.waiting = {300ms, statistics::Clock::time_point(500ms), 1, 2};
    record.calls.rows[record.calls.used++] = {{"MPI_Barrier"}, record.waiting};
  }
  EXPECT_THAT(text(), HasSubstr("70% of the time, went to <b>MPI_Barrier</b>"));
  EXPECT_THAT(text(), HasSubstr("Rank 5 worked for 1 s, and the others for 200 ms"));
}

TEST_F(Findings, NameAHotTarget) {
  for (statistics::Record& record : records) record.peers.fill({{{1000, 0}}});
  EXPECT_THAT(text(), Not(HasSubstr("hot")));
  for (statistics::Record& record : records) record.peers[3][0].operations = 7000;
  EXPECT_THAT(text(), HasSubstr("50% of all operations went to rank 3."));
}

TEST_F(Findings, PointToManySmallOperations) {
  records[0].sizes[5][0].operations = 1'000'000;
  EXPECT_THAT(text(), Not(HasSubstr("small")));
  records[0].sizes[4][0].operations = 1'000'000;
  EXPECT_THAT(text(), HasSubstr("1,000,000 carried under 256 bytes, one for every 8 µs"));
}

TEST_F(Findings, PointToLongMessagesFromPrivateMemory) {
  records[0].paths[static_cast<std::size_t>(statistics::Path::segment)].bytes = 8ULL << 30U;
  EXPECT_THAT(text(), Not(HasSubstr("MPI_Alloc_mem")));
  records[0].paths[static_cast<std::size_t>(statistics::Path::staged)].bytes = 8ULL << 30U;
  EXPECT_THAT(text(), HasSubstr("8 GiB were staged"));
  EXPECT_THAT(text(), HasSubstr("Run with <b>oshrun --shared-malloc</b>"));
  const Totals totals = add_up(records, statistics::Clock::time_point(1s));
  EXPECT_THAT(findings({"", "", 1, 8, true}, totals), HasSubstr("has left this memory private"));
}

TEST_F(Findings, PointToWindowsOnPrivateMemory) {
  const auto by = [&](statistics::Path path) -> std::uint64_t& {
    return records[0].paths[static_cast<std::size_t>(path)].operations;
  };
  records[0].peers[1][static_cast<std::size_t>(statistics::Kind::window)].operations = 1'000'000;
  by(statistics::Path::direct) = by(statistics::Path::network) = 500'000;
  EXPECT_THAT(text(), Not(HasSubstr("--shared-malloc")));
  by(statistics::Path::inbox) = std::exchange(by(statistics::Path::direct), 0);
  EXPECT_THAT(text(), HasSubstr("500,000 window accesses on a node"));
  EXPECT_THAT(text(), HasSubstr("--shared-malloc"));
}

}  // namespace
}  // namespace isomer::oshrun::report
