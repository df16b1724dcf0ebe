// The names of the calls that <mpi.h> declares.
#pragma once

#include <gtest/gtest.h>

#include <set>
#include <sstream>

#include "support/folders.hpp"
#include "support/run_job.hpp"

namespace testing_support {

inline std::string output_of_script(const char* script, const std::string& argument) {
  const JobResult result = run_command({"sh", "-ec", script, argument});
  EXPECT_EQ(result.status, 0) << result;
  return result.out;
}

inline std::set<std::string> words_in(const std::string& text) {
  std::set<std::string> words;
  std::istringstream stream(text);
  for (std::string word; stream >> word;) words.insert(word);
  return words;
}

inline std::string declared_calls() {
  return output_of_script(R"(cc -E -P "$0/mpi/mpi.h" | grep -oE '\bPMPI_\w+' | cut -c2- | sort -u)",
                          build_root() / "include");
}

}  // namespace testing_support
