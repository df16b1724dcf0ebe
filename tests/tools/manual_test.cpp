// Every installed command and call explains itself.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sstream>

#include "support/installed.hpp"
#include "support/run_job.hpp"

namespace testing_support {
namespace {

TEST(EveryCommand, HasHelpAVersionAndAPageWithEachOption) {
  int commands = 0;
  for (const auto& tool : std::filesystem::directory_iterator(installed_prefix() / "bin")) {
    const std::string name = tool.path().filename();
    SCOPED_TRACE(name);
    ++commands;
    const JobResult version = run_command({tool.path(), "--version"});
    EXPECT_EQ(version.status, 0);
    EXPECT_THAT(version.out, testing::ContainsRegex("[0-9]+\\.[0-9]+"));

    const JobResult page = run_command({"man", "--warnings", "--local-file",
                                        installed_prefix() / "share/man/man1" / (name + ".1")},
                                       {.env = {"LC_ALL=C", "MANWIDTH=80"}});
    EXPECT_EQ(page.err, "");
    EXPECT_THAT(page.out, testing::HasSubstr(name));

    const JobResult help = run_command({tool.path(), "--help"});
    EXPECT_THAT(help.out, testing::StartsWith("Usage: "));
    std::istringstream words(help.out);
    for (std::string word; words >> word;) {
      if (!word.starts_with('-')) continue;
      EXPECT_THAT(page.out, testing::HasSubstr(word));
    }
  }
  EXPECT_EQ(commands, 14);
}

TEST(EveryCall, HasAPage) {
  const std::filesystem::path pages = installed_prefix() / "share/man/man3";
  for (const char* library : {"libisomer.so", "libmpi_abi.so"}) {
    std::istringstream symbols(
        run_command({"nm", "--dynamic", "--defined-only", "--without-symbol-versions",
                     installed_prefix() / "lib" / library})
            .out);
    int calls = 0;
    for (std::string address, kind, name; symbols >> address >> kind >> name;) {
      const bool is_function = kind == "T" || kind == "W";
      if (!is_function || !(name.starts_with("MPI") || name.starts_with("shmem"))) continue;
      ++calls;
      EXPECT_TRUE(exists(pages / (name + ".3"))) << name;
    }
    EXPECT_GT(calls, 600) << library;
  }
}

TEST(ThePageOfACall, SaysWhatItDoesAndHowItIsCalled) {
  const auto page_of = [](const char* call) {
    const JobResult page =
        run_command({"man", "--warnings", "-M", installed_prefix() / "share/man", "3", call},
                    {.env = {"LC_ALL=C", "MANWIDTH=400"}});
    EXPECT_EQ(page.err, "") << call;
    return page.out;
  };
  using testing::HasSubstr;
  EXPECT_THAT(page_of("MPI_Ibcast_c"),
              AllOf(HasSubstr("MPI_Ibcast - start to copy the root's buffer"),
                    HasSubstr("int MPI_Ibcast_c(void* buffer, MPI_Count count,"),
                    HasSubstr("type(MPI_Request), intent(out) :: request")));
  EXPECT_THAT(page_of("shmem_ctx_int_p"),
              AllOf(HasSubstr("void shmem_TYPENAME_p(TYPE* dest, TYPE value, int pe);"),
                    HasSubstr("uint8 (uint8_t)")));
  for (const char* call : {"MPIX_Get_notify", "shmemx_getmem_notify"}) {
    EXPECT_THAT(page_of(call), HasSubstr("a get's source may be overwritten"));
  }
}

}  // namespace
}  // namespace testing_support
