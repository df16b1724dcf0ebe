#include "model/choice.hpp"

#include <cstdlib>
#include <filesystem>

#include "model/configured_folders.hpp"
#include "model/file.hpp"
#include "settings/settings.hpp"
#include "settings/values.hpp"
#include "util/error.hpp"

namespace isomer::model {
namespace {

namespace fs = std::filesystem;

constexpr const char* file_in_folder = "isomer/model";

/// Empty unless it is an absolute path, as the XDG specification asks.
fs::path folder_named_by(const char* variable) {
  const char* const value = std::getenv(variable);
  return value != nullptr && *value == '/' ? value : "";
}

std::string sites_file(const std::string& libraries) {
  const fs::path way = fs::path(ISOMER_CONFIGURED_ETC).lexically_relative(ISOMER_CONFIGURED_LIB);
  return libraries / way / file_in_folder;
}

std::string file_to_read(const std::string& libraries) {
  const std::string& setting = settings().model_file;
  if (!setting.empty()) return as_keyword(setting) == "built-in" ? "" : setting;
  for (const std::string& file : {users_file(), sites_file(libraries)}) {
    std::error_code absent;
    const fs::path found = fs::canonical(file, absent);
    if (!absent) return found;
  }
  return "";
}

}  // namespace

std::string users_file() {
  const fs::path settings_folder = folder_named_by("XDG_CONFIG_HOME");
  if (!settings_folder.empty()) return settings_folder / file_in_folder;
  const fs::path home = folder_named_by("HOME");
  return home.empty() ? home : home / ".config" / file_in_folder;
}

Choice choose(const std::string& libraries) {
  const std::string file = file_to_read(libraries);
  if (file.empty()) return {};
  const Reading reading = read_file(file);
  if (const auto* const machine = std::get_if<Parameters>(&reading)) return {file, *machine};
  const auto& [line, reason] = std::get<Damage>(reading);
  const std::string place = line == 0 ? file : fmt::format("{}:{}", file, line);
  report("warning", fmt::format("{}: {}; using the built-in model", place, reason));
  return {};
}

}  // namespace isomer::model
