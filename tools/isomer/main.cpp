// isomer: tells about this installation. A new command is a function and a row of the table.
#include <algorithm>
#include <array>
#include <cstdio>

#include "installation.hpp"
#include "model/choice.hpp"
#include "model_command.hpp"
#include "settings/settings.hpp"
#include "survey.hpp"
#include "util/error.hpp"

namespace isomer {
namespace {

void print_version() { fmt::print("Isomer {}\n", ISOMER_VERSION); }

void print_info() {
  warn_of_unknown_settings();
  const std::string all_settings = describe_settings();
  const Installation found = find_installation();
  const std::string model_file = model::choose(found.libraries).file;
  const std::string network = network_of_this_host();
  print_version();
  fmt::print("\nPaths\n  programs   {}\n  headers    {}\n  libraries  {}\n  model      {}\n",
             found.programs, found.headers, found.libraries,
             model_file.empty() ? "built-in" : model_file);
  fmt::print("\nBetween hosts\n  {}", network);
  fmt::print(
      "\nTo run programs that were built with MPICH or Open MPI under srun or another launcher\n"
      "  export LD_AUDIT='{}'\n",
      found.auditor());
  fmt::print("\nSettings\n{}", all_settings);
}

void print_help();

struct Subcommand {
  std::string_view name;
  void (*run)();
  std::string_view help;
  void (*run_with_arguments)(const Words&) = nullptr;
};

constexpr auto subcommands = std::to_array<Subcommand>({
    {"info", print_info,
     "print the paths and the network in use, and every setting with its value"},
    {"model", nullptr, "measure this machine's costs; see isomer model --help", run_model_command},
    {"--help", print_help, "print this text"},
    {"--version", print_version, "print the version"},
});

void print_help() {
  fmt::print("Usage: isomer COMMAND\n\n");
  for (const Subcommand& command : subcommands) {
    fmt::print("  {:<12}{}\n", command.name, command.help);
  }
}

void run_subcommand(const Words& words) {
  if (words.empty()) fail("no command given; see isomer --help");
  const auto* const command = std::ranges::find(subcommands, words[0], &Subcommand::name);
  if (command == subcommands.end()) fail("there is no command '{}'; see isomer --help", words[0]);
  if (command->run == nullptr) return command->run_with_arguments({words.begin() + 1, words.end()});
  if (words.size() > 1) fail("{} takes no argument, but was given '{}'", words[0], words[1]);
  command->run();
}

}  // namespace
}  // namespace isomer

int main(int argc, char** argv) {
  try {
    isomer::run_subcommand(isomer::Words(argv + 1, argv + argc));
    isomer::finish_output();
  } catch (const std::exception& error) {
    static_cast<void>(std::fflush(stdout));
    fmt::print(stderr, "isomer: {}\n", error.what());
    return 2;
  }
}
