// The programs in bench/apps. Each checks its own answer, so a clean run tests the runtime.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <ostream>
#include <sstream>
#include <string>
#include <vector>

#include "support/folders.hpp"
#include "support/run_job.hpp"

namespace testing_support {

struct Application {
  std::string name;
  Words styles;
  std::string optional_library{};  // without which it is not built
};

/// `testing::PrintToStringParamName` then names each case after its application.
inline void PrintTo(const Application& application, std::ostream* stream) {
  *stream << application.name;
}

inline std::vector<Application> applications() {
  const Words handovers = {"send_receive", "flush_and_flag", "notified_access"};
  return {
      {"cholesky", handovers, "LAPACK"},
      {"fft", {"nonblocking_sends", "rma"}, "FFTW"},
      {"hash_table", {"send_receive", "mpi_atomics", "openshmem"}},
      {"jacobi", {"send_receive", "fence", "notified_access", "directory"}},
      {"lattice", {"send_receive", "rma"}},
      {"pipeline", handovers},
      {"sparse_exchange", {"all_to_all", "nonblocking_barrier", "rma"}},
      {"tree_reduction", handovers},
      {"tree_search", {"openshmem"}},
  };
}

/// Runs the small problem, and expects success and a line for each style. If the application was
/// left out of the build, the current test is skipped.
inline void expect_application_passes(const Application& application, Words launcher_flags,
                                      const JobOptions& options = {}) {
  const std::filesystem::path program = build_root() / "bench/apps" / application.name;
  if (!application.optional_library.empty() && !std::filesystem::exists(program)) {
    GTEST_SKIP() << application.name << " was not built: " << application.optional_library
                 << " was not found";
  }
  launcher_flags.insert(launcher_flags.end(), {program.string(), "--small"});
  const JobResult result = run_job(launcher_flags, options);
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_THAT(result.err, testing::Not(testing::ContainsRegex("MPI_Finalize|never matched")))
      << "a check has warned";

  Words reported, expected;
  std::istringstream lines(result.out);
  for (std::string line; std::getline(lines, line);) {
    reported.push_back(line.substr(0, line.find(' ')));
  }
  for (const std::string& style : application.styles) {
    expected.push_back(application.name + "/" + style);
  }
  EXPECT_THAT(reported, testing::UnorderedElementsAreArray(expected)) << result;
}

}  // namespace testing_support
