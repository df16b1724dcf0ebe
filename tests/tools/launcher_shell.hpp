// Runs oshrun as a job script would, in a scratch folder.
#pragma once

#include <gtest/gtest.h>

#include "support/folders.hpp"
#include "support/run_job.hpp"

namespace testing_support {

class LauncherShell : public testing::Test {
 protected:
  /// The script has `oshrun` in its PATH, and in $joins a program that joins its job.
  JobResult shell(const std::string& script) const {
    return run_command(
        {"bash", "-c", R"(set -o pipefail; cd "$0"; PATH=$0/bin:${1%/*}:$PATH joins=$2; )" + script,
         folder.path(), oshrun_path(), job_program("job_scenarios")});
  }

  /// What a script that must succeed prints, with its lines sorted.
  std::string sorted_output(const std::string& script) const {
    const JobResult result = shell("{ " + script + "\n} | LC_ALL=C sort");
    EXPECT_EQ(result.status, 0) << script << result;
    return result.out;
  }

  void add_script(const std::string& path, const std::string& text) const {
    create_directories((folder.path() / path).parent_path());
    write_file(folder.path() / path, "#!/bin/bash\n" + text);
    permissions(folder.path() / path, std::filesystem::perms::owner_all);
  }

  ScratchFolder folder;
};

}  // namespace testing_support
