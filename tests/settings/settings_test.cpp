#include "settings/settings.hpp"

#include <gmock/gmock.h>

#include <map>

#include "settings/values.hpp"
#include "support/folders.hpp"
#include "util/bytes.hpp"
#include "util/error.hpp"

namespace isomer {
namespace {

Settings settings_from(const std::map<std::string, const char*>& variables) {
  return read_settings([&](const char* name) {
    const auto found = variables.find(name);
    return found == variables.end() ? nullptr : found->second;
  });
}

std::string complaint_about(const char* name, const char* value) {
  try {
    settings_from({{name, value}});
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Settings, HaveDefaultsThatABlankValueKeeps) {
  const Settings values = settings_from({{"ISOMER_LANES", " "}, {"ISOMER_CC", ""}});
  EXPECT_EQ(values.symmetric_size, std::nullopt);
  EXPECT_FALSE(values.print_version || values.print_info || values.debug);
  EXPECT_EQ(values.polling, "");
  EXPECT_EQ(values.lanes, 16U);
  EXPECT_EQ(values.unexpected_budget, 16 * mebibyte);
  EXPECT_TRUE(values.kernel_copy);
  EXPECT_EQ(values.c_compiler, "cc");
}

TEST(Settings, ForgiveCaseAndSpaces) {
  const Settings values = settings_from({{"ISOMER_POLLING", " Fair\r"},
                                         {"ISOMER_KERNEL_COPY", "OFF "},
                                         {"ISOMER_LANES", "\t4"},
                                         {"ISOMER_CXX", " /Opt/CC "}});
  EXPECT_EQ(values.polling, "fair");
  EXPECT_FALSE(values.kernel_copy);
  EXPECT_EQ(values.lanes, 4U);
  EXPECT_EQ(values.cxx_compiler, "/Opt/CC");
}

TEST(Settings, StandardSwitchesAreOnForAnyValue) {
  const Settings values = settings_from({{"SHMEM_VERSION", ""}, {"SMA_DEBUG", "0"}});
  EXPECT_TRUE(values.print_version);
  EXPECT_TRUE(values.debug);
  EXPECT_FALSE(values.print_info);
}

TEST(Settings, AStandardNameOverridesItsForerunner) {
  EXPECT_EQ(settings_from({{"SMA_SYMMETRIC_SIZE", "1k"}}).symmetric_size, 1024U);
  const auto both = settings_from({{"SMA_SYMMETRIC_SIZE", "bad"}, {"SHMEM_SYMMETRIC_SIZE", "2k"}});
  EXPECT_EQ(both.symmetric_size, 2048U);
}

TEST(Settings, ABadValueNamesTheChoices) {
  EXPECT_EQ(complaint_about("ISOMER_KERNEL_COPY", "maybe"),
            "ISOMER_KERNEL_COPY is 'maybe', but must be on or off");
  EXPECT_EQ(complaint_about("SMA_SYMMETRIC_SIZE", "big"),
            "SMA_SYMMETRIC_SIZE is 'big', but must be a size such as 65536, 64M or 1.5GiB");
  for (const char* lanes : {"-1", "1025", "4x", "2.5", "99999999999999999999999"}) {
    EXPECT_THAT(complaint_about("ISOMER_LANES", lanes), testing::HasSubstr("from 0 to 1024"));
  }
}

TEST(Settings, SizesAreReadAsOpenShmemDefinesThem) {
  EXPECT_EQ(parse_size("20m"), 20971520U);
  EXPECT_EQ(parse_size("3.1M"), 3250586U);
  EXPECT_EQ(parse_size("20kk"), 20 * kibibyte);
  EXPECT_EQ(parse_size(".5m"), 512 * kibibyte);
  EXPECT_EQ(parse_size(" 64 MiB "), 64 * mebibyte);
  EXPECT_EQ(parse_size("1.5g"), 1536 * mebibyte);
  EXPECT_EQ(parse_size("2TB"), 2048 * gibibyte);
  EXPECT_EQ(parse_size("1e3"), 1000U);
  EXPECT_EQ(parse_size("0"), 0U);
  for (const char* bad : {"", "m", "-1", "1,5g", "1 000", "12q", "nan", "inf", "1e30", "0x10"}) {
    EXPECT_EQ(parse_size(bad), std::nullopt) << bad;
  }
}

TEST(Settings, APrintedSizeReadsBackTheSame) {
  EXPECT_EQ(format_size(1536 * mebibyte), "1536MiB");
  for (const std::size_t size : {0UL, 1023UL, kibibyte, gibibyte + 1, gibibyte * mebibyte}) {
    EXPECT_EQ(parse_size(format_size(size)), size);
  }
}

TEST(Settings, TheManualHoldsTheTable) {
  const auto page = testing_support::read_file(testing_support::source_root() / "docs/settings.md");
  const std::string table = settings_as_markdown();
  EXPECT_NE(page.find('\n' + table + '\n'), std::string::npos)
      << "docs/settings.md must hold this table:\n"
      << table;
}

}  // namespace
}  // namespace isomer
