#include "model/file.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>

#include "platform/replace_file.hpp"
#include "support/folders.hpp"
#include "util/error.hpp"

namespace isomer::model {
namespace {

using namespace testing_support;
using testing::HasSubstr;

/// Released: every later Isomer must read this very text.
const std::string version_one = R"(# A machine's costs for Isomer, from `isomer model --save`.
format = 1

line         = 75.5      # ns: from one core's store until another has read it
contention   = 20
atomic       = 4
call         = 2.5
copy_byte    = 0.021
combine_byte = 0.033
spilled_byte = 0.037
staged_byte  = 0.05
kernel_call  = 1200
kernel_byte  = 0.08
cache_size   = 1048576
latency      = 900
overhead     = 3e+03
gap          = 4100
gap_byte     = 0.2
)";

std::string replaced(std::string text, std::string_view old, std::string_view with) {
  for (auto at = text.find(old); at != text.npos; at = text.find(old, at + with.size())) {
    text.replace(at, old.size(), with);
  }
  return text;
}

std::string outcome_of(const Reading& reading) {
  if (const auto* const machine = std::get_if<Parameters>(&reading)) return file_text(*machine);
  return fmt::format("{}: {}", std::get<Damage>(reading).line, std::get<Damage>(reading).reason);
}

TEST(ModelFile, VersionOneIsRead) {
  const Reading reading = parse(version_one);
  ASSERT_TRUE(std::holds_alternative<Parameters>(reading)) << outcome_of(reading);
  const auto& m = std::get<Parameters>(reading);
  EXPECT_EQ((std::vector{m.line, m.contention, m.atomic, m.call, m.copy_byte, m.combine_byte,
                         m.spilled_byte, m.staged_byte, m.kernel_call, m.kernel_byte, m.cache_size,
                         m.latency, m.overhead, m.gap, m.gap_byte}),
            (std::vector<double>{75.5, 20, 4, 2.5, 0.021, 0.033, 0.037, 0.05, 1200, 0.08, 1048576,
                                 900, 3000, 4100, 0.2}));
}

TEST(ModelFile, SurvivesEditors) {
  for (const std::string& text : {
           replaced(version_one, "\n", "\r\n"),
           replaced(version_one, "\n", "\r"),
           replaced(version_one, "\n", " \t\n\n  "),
           replaced(version_one, " ", "\t"),
           replaced(version_one, " ", ""),
           replaced(replaced(version_one, "a", "A"), "e", "E"),
           "\xEF\xBB\xBF" + version_one.substr(version_one.find("format")),
           version_one.substr(0, version_one.size() - 1),
           replaced(version_one, "gap          = 4100\n", "") + "gap = 4100",
       }) {
    EXPECT_EQ(outcome_of(parse(text)), outcome_of(parse(version_one))) << text;
  }
}

TEST(ModelFile, DamageIsNamedWithItsLine) {
  const auto after = [](std::string_view old, std::string_view with) {
    const std::string text = replaced(version_one, old, with);
    EXPECT_EQ(outcome_of(parse(replaced(text, "\n", "\r\n"))), outcome_of(parse(text)));
    return outcome_of(parse(text));
  };
  EXPECT_EQ(after("format = 1", "format = 2"),
            "2: the format is '2', but this Isomer reads only 1");
  EXPECT_EQ(after("format = 1", ""), "4: a model starts with 'format', not 'line'");
  EXPECT_EQ(after("contention", "format"), "5: format is given twice");
  EXPECT_EQ(after("contention", "line"), "5: line is given twice");
  EXPECT_EQ(after("contention", "con\x1btent"), "5: there is no parameter 'con?tent'");
  EXPECT_EQ(after("contention", "#"), "18: the file ends without contention");
  EXPECT_EQ(after("contention   =", "[costs]"), "5: '[costs] 20' is not of the form name = value");
  for (const char* value : {"", "0", "-3", "nan", "inf", "1e30", "1e999", "75,5", "75 us", "x"}) {
    EXPECT_THAT(after("75.5", value), HasSubstr(fmt::format("4: line is '{}', but must", value)));
  }
}

TEST(ModelFile, ForeignTextIsRefused) {
  EXPECT_EQ(outcome_of(parse("")), "0: the file ends without 'format = 1'");
  EXPECT_THAT(outcome_of(parse({"\177ELF\0\1", 6})), HasSubstr("1: this is not text"));
  EXPECT_THAT(outcome_of(parse(version_one + std::string(longest_file, '\n'))),
              HasSubstr("longer"));
}

TEST(ModelFile, NoChangeOfBytesGivesAValueOutOfRange) {
  EXPECT_TRUE(rc::check([](std::size_t place, const std::string& junk) {
    const Reading reading =
        parse(std::string(version_one).replace(place % version_one.size(), junk.size() % 3, junk));
    const auto* const machine = std::get_if<Parameters>(&reading);
    if (machine == nullptr) return !std::get<Damage>(reading).reason.empty();
    return std::ranges::all_of(fields(), [&](const Field& field) {
      return machine->*field.value >= field.unit.least && machine->*field.value <= field.unit.most;
    });
  }));
}

TEST(ModelFile, WhatIsWrittenIsReadBack) {
  std::array<Parameters, 3> machines;
  for (const Field& field : fields()) {
    machines[1].*field.value = field.unit.least;
    machines[2].*field.value = field.unit.most;
  }
  for (const Parameters& machine : machines) {
    EXPECT_EQ(outcome_of(parse(file_text(machine))), file_text(machine));
  }
}

TEST(ModelFile, OnlyARegularFileIsReadOrReplaced) {
  const ScratchFolder folder;
  const std::string pipe = folder.path() / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  for (const std::string& path : {pipe, folder.path().string()}) {
    EXPECT_EQ(outcome_of(model::read_file(path)), "0: it is not a regular file");
    EXPECT_THROW(replace_file(path, "new"), Error);
  }
}

TEST(ModelFile, ASaveThatFailsLeavesTheOldFileAndNoOther) {
  const ScratchFolder folder;
  const std::filesystem::path file = folder.path() / "model";
  replace_file(file, "old");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{16, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  EXPECT_THROW(replace_file(file, version_one), Error);
  setrlimit(RLIMIT_FSIZE, &usual);
  static_cast<void>(std::signal(SIGXFSZ, handler));
  EXPECT_EQ(testing_support::read_file(file), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(ModelFile, ASaveGoesThroughALink) {
  const ScratchFolder folder;
  write_file(folder.path() / "model", "old");
  create_symlink("model", folder.path() / "link");
  replace_file(folder.path() / "link", "new");
  EXPECT_EQ(testing_support::read_file(folder.path() / "model"), "new");
}

}  // namespace
}  // namespace isomer::model
