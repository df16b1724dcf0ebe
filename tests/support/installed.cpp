#include "support/installed.hpp"

#include <stdexcept>

#include "support/folders.hpp"

namespace testing_support {

std::filesystem::path installed_prefix() {
  static const ScratchFolder scratch;
  std::filesystem::path prefix = scratch.path() / "a new place";
  if (exists(prefix)) return prefix;

  const std::filesystem::path staging = scratch.path() / "staging";
  const JobResult result =
      run_command({"meson", "install", "-C", build_root(), "--no-rebuild", "--destdir", staging});
  if (result.status != 0) throw std::runtime_error("cannot install: " + result.out + result.err);
  for (const auto& entry : std::filesystem::recursive_directory_iterator(staging)) {
    if (entry.path().filename() != "oshrun") continue;
    rename(entry.path().parent_path().parent_path(), prefix);
    break;
  }
  return prefix;
}

std::string compiled(const std::string& compiler, const std::string& name, std::string_view source,
                     const Words& flags) {
  static const ScratchFolder scratch;
  std::string result = scratch.path() / name;
  const std::filesystem::path wrapper = installed_prefix() / "bin" / compiler;
  Words command{exists(wrapper) ? wrapper.string() : compiler,
                compiler.ends_with("++") ? "-xc++" : "-xc", "-", "-o", result};
  command.insert(command.end(), flags.begin(), flags.end());
  const JobResult built = run_command(command, {.input = std::string(source)});
  if (built.status != 0) throw std::runtime_error("cannot compile " + name + ": " + built.err);
  return result;
}

}  // namespace testing_support
