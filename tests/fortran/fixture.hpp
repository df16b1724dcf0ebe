// Fortran programs, built as users build them.
#pragma once

#include <gtest/gtest.h>

#include "support/folders.hpp"
#include "support/installed.hpp"
#include "support/run_job.hpp"

namespace testing_support {

class Fortran : public testing::Test {
 protected:
  void SetUp() override {
    if (!has_fortran()) GTEST_SKIP() << "Isomer was built without gfortran";
  }

  /// In a folder that lasts as long as the process, with the installed copy first in PATH and
  /// tests/fortran/programs in $programs.
  static JobResult shell(const std::string& script) {
    return run_command({"sh", "-ec", R"(cd "$0"; PATH=$1/bin:$PATH; programs=$2; )" + script,
                        folder(), installed_prefix(), source_root() / "tests/fortran/programs"},
                       {.timeout = std::chrono::minutes(2)});
  }

  /// The path of a program of that folder, which is compiled on first use.
  static std::string program(const std::string& source, const std::string& flags = "-O2") {
    const std::filesystem::path path =
        folder() / (std::filesystem::path(source).stem().string() + flags);
    if (exists(path)) return path;
    const JobResult built = shell(
        "mpifort -g -std=f2018 -Wall -Werror -Wno-uninitialized -Wno-maybe-uninitialized " + flags +
        R"( "$programs/checks.f90" "$programs/)" + source + "\" -o " + path.filename().string());
    EXPECT_EQ(built.status, 0) << built;
    return path;
  }

  static const std::filesystem::path& folder() {
    static const ScratchFolder scratch;
    return scratch.path();
  }
};

}  // namespace testing_support
