#include "mpi/info/launch_facts.hpp"

#include <sys/utsname.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <fstream>

#include "job/job.hpp"
#include "util/error.hpp"

namespace isomer::mpi {
namespace {

utsname system_names() {
  utsname names{};
  if (uname(&names) != 0) fail_system_call("read the host's name");
  return names;
}

std::vector<std::string> own_command_line() {
  std::vector<std::string> words;
  std::ifstream file("/proc/self/cmdline");
  for (std::string word; std::getline(file, word, '\0');) words.push_back(word);
  return words;
}

void add_job_facts(KeyValues& facts) {
  if (current_phase == Phase::not_started) return;
  facts.set("maxprocs", std::to_string(job::application_size()));
  facts.set(
      "thread_level",
      name_of_thread_level(world_phase != Phase::not_started ? world_thread_level : thread_level));
}

}  // namespace

std::string host_name() { return system_names().nodename; }

KeyValues::Entries launch_facts(std::vector<std::string> command_line) {
  if (command_line.empty()) command_line = own_command_line();
  KeyValues facts;
  const auto add = [&facts](const char* key, std::string_view value) {
    if (!value.empty()) facts.set(key, value.substr(0, MPI_MAX_INFO_VAL - 1));
  };
  std::string arguments;
  for (std::size_t index = 1; index < command_line.size(); ++index) {
    if (index > 1) arguments += ' ';
    arguments += command_line[index];
  }
  if (!command_line.empty()) add("command", command_line.front());
  add("argv", arguments);
  add("host", host_name());
  add("arch", system_names().machine);
  std::array<char, PATH_MAX> folder{};
  if (getcwd(folder.data(), folder.size()) != nullptr) add("wdir", folder.data());
  return facts.entries();
}

Info& environment_info() {
  static Info& info = *new Info(launch_facts({}), MPI_INFO_ENV);
  add_job_facts(info);  // it may have been made before MPI_Init
  return info;
}

}  // namespace isomer::mpi
