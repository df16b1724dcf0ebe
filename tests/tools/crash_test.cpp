// What a rank says when it crashes, in the scenarios of programs/hangs.cpp.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>

#include "support/run_job.hpp"
#include "support/sanitizers.hpp"

namespace testing_support {
namespace {

using testing::ContainsRegex;

JobResult run_crash(Words flags, const std::string& scenario) {
  flags.insert(flags.begin(), {"prlimit", "--core=0", "--stack=1000000", oshrun_path()});
  flags.insert(flags.end(), {job_program("hangs"), scenario});
  return run_command(flags);
}

int backtraces_in(const std::string& text) {
  int count = 0;
  for (std::size_t at = 0; (at = text.find("crashed with", at)) != text.npos; ++at) ++count;
  return count;
}

class Crashes : public testing::Test {
  void SetUp() override { SKIP_IF_SANITIZED("the sanitizer's handlers come first"); }
};

TEST_F(Crashes, LeaveABacktraceAndKeepTheirSignal) {
  struct Crash {
    const char* scenario;
    int signal;
    const char* words;
  };
  for (const auto& [scenario, signal, words] : {
           Crash{"null_store", SIGSEGV,
                 "SIGSEGV at address 0x0\n  in store_to at hangs.cpp:[0-9]+\n  in null_store at "
                 "hangs.cpp:[0-9]+\n.*  in main at hangs.cpp:[0-9]+\noshrun: rank 1 was killed"},
           Crash{"null_call", SIGSEGV, "SIGSEGV at address 0x0\n  in null_call at hangs.cpp"},
           Crash{"recursion", SIGSEGV, "SIGSEGV .*  in recursion at hangs.cpp:[0-9]+, 6. times\n"},
           Crash{"wrecked_stack", SIGSEGV, "SIGSEGV .*  in wrecked_stack at hangs.cpp"},
           Crash{"beyond_a_file", SIGBUS, "SIGBUS at address .*  in beyond_a_file at hangs.cpp"},
           Crash{"raise_fpe", SIGFPE, "SIGFPE\n.*  in .*raise_signal<8> at hangs.cpp"},
           Crash{"raise_ill", SIGILL, "SIGILL\n.*  in .*raise_signal<4> at hangs.cpp"},
           Crash{"damaged_heap", SIGABRT, "SIGABRT\n.*  in damaged_heap at hangs.cpp"},
       }) {
    const JobResult result = run_crash({"-n", "2"}, scenario);
    EXPECT_EQ(result.status, 128 + signal) << scenario << result;
    EXPECT_THAT(result.err, ContainsRegex(std::string("isomer: rank 1: crashed with ") + words));
  }
}

TEST_F(Crashes, OfManyRanksAreToldByFew) {
  const JobResult one_node = run_crash({"-n", "12"}, "all_crash");
  EXPECT_EQ(one_node.status, 128 + SIGSEGV);
  EXPECT_EQ(backtraces_in(one_node.err), 1) << one_node;
  const JobResult many = run_crash({"-n", "7", "--simulate-nodes", "7"}, "all_crash");
  EXPECT_EQ(many.status, 128 + SIGSEGV);
  EXPECT_THAT(backtraces_in(many.err), testing::AllOf(testing::Ge(1), testing::Le(4))) << many;
}

TEST_F(Crashes, AreLeftToAHandlerOfTheProgram) {
  const JobResult result = run_crash({"-n", "2"}, "handled_crash");
  EXPECT_EQ(result.status, 3) << result;
  EXPECT_EQ(backtraces_in(result.err), 0) << result;
}

TEST_F(Crashes, KeepTheirSignalIfOurHandlerIsPutBackWithoutItsFlags) {
  const JobResult result = run_crash({"-n", "1"}, "crash_after_a_restored_handler");
  EXPECT_EQ(result.status, 128 + SIGSEGV) << result;
  EXPECT_EQ(backtraces_in(result.err), 0) << result;
}

TEST_F(Crashes, AreNotHandledIfTheSettingSaysSo) {
  const JobResult result = run_crash({"-n", "1", "-x", "ISOMER_SIGNAL_HANDLERS=off"}, "all_crash");
  EXPECT_EQ(result.status, 128 + SIGSEGV) << result;
  EXPECT_EQ(backtraces_in(result.err), 0) << result;
}

TEST_F(Crashes, AreLeftToValgrind) {
  const JobResult result = run_crash({"-n", "1", "valgrind", "--tool=none"}, "all_crash");
  EXPECT_EQ(result.status, 128 + SIGSEGV) << result;
  EXPECT_EQ(backtraces_in(result.err), 0) << result;
}

TEST_F(Crashes, OfAForkedChildAreNotTheRanks) {
  const JobResult result = run_crash({"-n", "2"}, "crash_of_a_child");
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.err, "");
}

}  // namespace
}  // namespace testing_support
