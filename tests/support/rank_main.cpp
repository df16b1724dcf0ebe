#include "support/rank_main.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <string>
#include <string_view>
#include <thread>

#include "job/job.hpp"
#include "progress/wait.hpp"
#include "support/seed.hpp"
#include "util/bytes.hpp"

namespace testing_support {
namespace {

namespace job = isomer::job;

constexpr unsigned seconds_for_a_test = 90;
constexpr unsigned seconds_after_an_assertion = 3;

enum class Verdict : unsigned char { passed, skipped, failed };  // from best to worst
constexpr std::array verdict_labels{"[       OK ]", "[  SKIPPED ]", "[  FAILED  ]"};

/// Written ahead, since a signal handler cannot format.
std::array<char, 512> last_words;

void give_up(int /*signal*/) {
  const std::string_view words = last_words.data();
  [[maybe_unused]] const auto written = write(STDOUT_FILENO, words.data(), words.size());
  _exit(1);
}

void give_up_after(unsigned seconds, const std::string& test, std::string_view since) {
  alarm(0);
  *fmt::format_to_n(last_words.data(), last_words.size() - 1,
                    "[rank {}] {} has not ended on every rank {} s after {}\n", job::rank(), test,
                    seconds, since)
       .out = '\0';
  alarm(seconds);
}

void print_line(std::string_view line) {
  fmt::print("{}\n", line);
  std::fflush(stdout);
}

void print_labelled(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    print_line(fmt::format("[rank {}] {}", job::rank(), line));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
}

/// A barrier that gives every rank the worst verdict. It goes through the launcher, so it neither
/// trusts the code under test nor pairs up with a barrier inside a test that another rank is still
/// in. That rank may need this one's progress, hence the second thread.
Verdict meet(Verdict own) {
  static int meetings = 0;
  const std::string key = fmt::format("test.{}", meetings++);
  std::atomic<bool> met = false;
  const std::jthread meeting([&] {
    job::exchange(key, isomer::bytes_of(own));
    met = true;
  });
  isomer::wait_until([&] { return met.load(); });

  Verdict worst = own;
  for (int rank = 0; rank < job::size(); ++rank) {
    worst = std::max(worst, static_cast<Verdict>(job::lookup(key, rank).at(0)));
  }
  return worst;
}

Verdict verdict_of(const testing::TestResult& result) {
  if (result.Failed()) return Verdict::failed;
  return result.Skipped() ? Verdict::skipped : Verdict::passed;
}

class RankPrinter : public testing::EmptyTestEventListener {
 public:
  explicit RankPrinter(void (*settle)()) : settle_(settle) {}

 private:
  void OnTestIterationStart(const testing::UnitTest& tests, int /*iteration*/) override {
    announce(fmt::format("[==========] Running {} tests on {} ranks.", tests.test_to_run_count(),
                         job::size()));
    meet(Verdict::passed);  // even with no test to run, no rank may end while another starts
  }

  void OnTestStart(const testing::TestInfo& test) override {
    test_ = fmt::format("{}.{}", test.test_suite_name(), test.name());
    announce("[ RUN      ] " + test_);
    give_up_after(seconds_for_a_test, test_, "it began");
    meet(Verdict::passed);  // so that the test has been named before any rank can crash in it
  }

  void OnTestPartResult(const testing::TestPartResult& part) override {
    if (part.passed()) return;
    print_labelled(fmt::format(
        "{}:{}: {} in {}\n{}", part.file_name() != nullptr ? part.file_name() : "?",
        part.line_number(), part.skipped() ? "Skip" : "Failure", test_, part.message()));
    if (part.fatally_failed()) give_up_after(seconds_after_an_assertion, test_, "that failure");
  }

  void OnTestEnd(const testing::TestInfo& test) override {
    if (settle_ != nullptr) settle_();
    const Verdict verdict = meet(verdict_of(*test.result()));
    alarm(0);
    announce(fmt::format("{} {} ({} ms)", verdict_labels.at(static_cast<std::size_t>(verdict)),
                         test_, test.result()->elapsed_time()));
  }

  static void announce(std::string_view line) {
    if (job::rank() == 0) print_line(line);
  }

  void (*settle_)();
  std::string test_;
};

}  // namespace

int run_on_every_rank(int argc, char** argv, void (*settle)()) {
  fix_property_seed();
  testing::InitGoogleTest(&argc, argv);
  std::signal(SIGALRM, give_up);
  testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
  delete listeners.Release(listeners.default_result_printer());
  listeners.Append(new RankPrinter(settle));
  return RUN_ALL_TESTS();
}

}  // namespace testing_support
