#include "job/oshrun_program.hpp"

#include <spawn.h>

#include <filesystem>

#include "platform/modules.hpp"
#include "util/error.hpp"

namespace isomer::job {

std::string oshrun_path() {
  return library_folder() / std::filesystem::path(ISOMER_BINDIR).lexically_relative(ISOMER_LIBDIR) /
         "oshrun";
}

pid_t start_oshrun(std::vector<std::string> arguments, const Descriptor& input) {
  const std::string path = oshrun_path();
  arguments.insert(arguments.begin(), "oshrun");
  std::vector<char*> words;
  words.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) words.push_back(argument.data());
  words.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input.get(), STDIN_FILENO);
  pid_t process = 0;
  const int error = posix_spawn(&process, path.c_str(), &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  errno = error;
  if (error != 0) fail_system_call(fmt::format("start the launcher '{}'", path));
  return process;
}

}  // namespace isomer::job
