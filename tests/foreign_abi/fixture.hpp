// Programs that Debian's MPICH and Open MPI have built, and Isomer's installed launcher.
#pragma once

#include <gtest/gtest.h>

#include "support/folders.hpp"
#include "support/installed.hpp"
#include "support/run_job.hpp"

namespace testing_support {

class OtherMpis : public testing::Test {
 protected:
  void SetUp() override {
    for (const char* wrapper : {"mpicc.mpich", "mpicc.openmpi"}) {
      if (shell(std::string("command -v ") + wrapper).status != 0)
        GTEST_SKIP() << wrapper << " is not installed";
    }
  }

  /// In a folder that lasts as long as the process, with the installed copy first in PATH and
  /// tests/foreign_abi/programs in $programs.
  static JobResult shell(const std::string& script) {
    static const ScratchFolder scratch;
    return run_command(
        {"sh", "-ec", R"(cd "$0"; prefix=$1; PATH=$1/bin:$PATH; programs=$2; )" + script,
         scratch.path(), installed_prefix(), source_root() / "tests/foreign_abi/programs"},
        {.timeout = std::chrono::minutes(2)});
  }
};

/// The parameter is "mpich" or "openmpi".
class OtherMpi : public OtherMpis, public testing::WithParamInterface<std::string> {
 protected:
  /// With that name in $abi.
  static JobResult shell(const std::string& script) {
    return OtherMpis::shell("abi=" + GetParam() + "; " + script);
  }
};

}  // namespace testing_support
