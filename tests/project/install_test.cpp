// An installed copy works wherever it is moved to, and needs nothing of the checkout.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "support/folders.hpp"
#include "support/installed.hpp"
#include "support/run_job.hpp"

namespace testing_support {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class MovedInstallation : public testing::Test {
 protected:
  void SetUp() override { fs::copy(source_root() / "examples", work_folder()); }

  fs::path work_folder() const { return scratch_.path(); }
  static fs::path prefix() { return installed_prefix(); }
  static fs::path tool(const char* name) { return prefix() / "bin" / name; }

  static std::string output_of(const Words& command) {
    const JobResult result = run_command(command, {.env = {"LD_LIBRARY_PATH"}});
    EXPECT_EQ(result.status, 0) << command[0] << ": " << result;
    return result.out;
  }

  static void expect_no_checkout(const std::string& text, const std::string& origin) {
    for (const fs::path& folder : {build_root() / "src", source_root() / "include"}) {
      EXPECT_EQ(text.find(folder), std::string::npos) << origin << " refers to " << folder;
    }
  }

  fs::path compile_example(const char* compiler, const std::string& name) const {
    fs::path program = work_folder() / name;
    output_of({tool(compiler), "-O2", "-Wall", "-Wextra", "-Werror", work_folder() / (name + ".c"),
               "-o", program});
    expect_no_checkout(output_of({tool(compiler), "-show"}), compiler);
    const std::string libraries = output_of({"ldd", program});
    EXPECT_THAT(libraries, HasSubstr("libisomer_core.so => " + prefix().string()));
    expect_no_checkout(libraries, name);
    return program;
  }

  static void expect_serial_answer(const fs::path& program) {
    const auto solved_on = [](const std::string& ranks) {
      return AllOf(HasSubstr(ranks + " rank"), HasSubstr("matches the serial answer"));
    };
    EXPECT_THAT(output_of({program}), solved_on("1"));
    for (const char* ranks : {"2", "7"}) {
      EXPECT_THAT(output_of({tool("oshrun"), "-n", ranks, program}), solved_on(ranks));
    }
  }

 private:
  ScratchFolder scratch_;
};

TEST_F(MovedInstallation, HoldsNoPathOfTheCheckout) {
  for (const auto& entry : fs::recursive_directory_iterator(prefix())) {
    if (entry.is_symlink()) {
      EXPECT_TRUE(fs::read_symlink(entry).is_relative() && fs::exists(entry.path())) << entry;
    } else if (entry.is_regular_file()) {
      expect_no_checkout(read_file(entry), entry.path());
    }
  }
}

TEST_F(MovedInstallation, BuildsAndRunsTheOpenShmemExample) {
  expect_serial_answer(compile_example("oshcc", "heat_shmem"));
}

TEST_F(MovedInstallation, BuildsAndRunsTheMpiExample) {
  expect_serial_answer(compile_example("mpicc", "heat_mpi"));
}

TEST_F(MovedInstallation, BuildsAndRunsTheExampleThatUsesBoth) {
  EXPECT_THAT(output_of({tool("oshrun"), "-n", "2", compile_example("mpicc", "speed")}),
              AllOf(HasSubstr("OpenSHMEM put"), HasSubstr("MPI send")));
}

TEST_F(MovedInstallation, BuildsAndRunsTheExampleOfNotifiedAccess) {
  const fs::path program = compile_example("mpicc", "notified_access");
  for (const char* nodes : {"1", "2"}) {
    EXPECT_EQ(output_of({tool("oshrun"), "--check", "-n", "3", "--simulate-nodes", nodes, program}),
              "200 blocks passed 3 ranks, with 0 wrong numbers\n");
  }
}

TEST_F(MovedInstallation, StartsTheTwoFacesInEitherOrder) {
  const fs::path program = compile_example("oshcc", "both");
  for (const char* nodes : {"1", "2"}) {
    const auto output_with = [&](const char* first) {
      return output_of({tool("oshrun"), "-n", "3", "--simulate-nodes", nodes, program, first});
    };
    EXPECT_EQ(output_with("mpi"), "MPI first: 3 ranks summed 1 to 1000 as 500500\n");
    EXPECT_EQ(output_with("shmem"), "OpenSHMEM first: 3 ranks summed 1 to 1000 as 500500\n");
  }
}

}  // namespace
}  // namespace testing_support
