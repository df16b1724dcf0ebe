#include "search.hpp"

#include <unistd.h>

#include <cstdlib>

#include "environment.hpp"
#include "options/lists.hpp"

namespace isomer::oshrun {

bool is_program(const std::filesystem::path& file) {
  std::error_code unreadable;
  return is_regular_file(file, unreadable) && access(file.c_str(), X_OK) == 0;
}

std::vector<std::filesystem::path> folders_in(std::string_view list) {
  std::vector<std::filesystem::path> folders;
  for (const std::string& folder : split(list, ":")) {
    folders.push_back(std::filesystem::absolute(folder.empty() ? "." : folder));
  }
  return folders;
}

std::vector<std::filesystem::path> folders_in_path(const Words& environment) {
  return folders_in(value_in(environment, "PATH").value_or("/usr/bin:/bin"));
}

std::string locate(const Program& program, const Words& environment) {
  const std::string& name = program.command.front();
  if (name.find('/') != std::string::npos) return {};
  std::string list = program.search_path;
  const char* const own_path = std::getenv("PATH");
  if (const auto path = value_in(environment, "PATH");
      path && (own_path == nullptr || *path != own_path)) {
    list += (list.empty() ? "" : ":") + *path;
  }
  if (list.empty()) return {};
  for (const std::filesystem::path& folder : folders_in(list)) {
    if (is_program(folder / name)) return folder / name;
  }
  return {};
}

}  // namespace isomer::oshrun
