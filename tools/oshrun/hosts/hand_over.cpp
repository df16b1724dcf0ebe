#include "hosts/hand_over.hpp"

#include <filesystem>

#include "options/lists.hpp"

namespace isomer::oshrun {
namespace {

/// Each option is one word, so that no value can be taken for a colon.
Words words_for(const Program& program) {
  Words words;
  if (program.ranks) words.push_back(fmt::format("-n={}", *program.ranks));
  if (!program.folder.empty()) words.push_back("-wdir=" + program.folder);
  if (!program.search_path.empty()) words.push_back("-path=" + program.search_path);
  for (const std::string& name : program.passed_names) words.push_back("-envlist=" + name);
  if (program.passing != Passing::usual) {
    words.emplace_back(program.passing == Passing::all ? "-envall" : "-envnone");
  }
  for (const std::string& variable : program.variables) words.push_back("-env=" + variable);
  if (program.command.front().starts_with('-')) words.emplace_back("--");
  append(words, program.command);
  return words;
}

/// A file that all ranks share is written here, and one for each rank on that rank's host.
OutputOptions shared_files_of(const OutputOptions& output) {
  OutputOptions shared;
  for (const int stream : {0, 1}) {
    const std::string& file = output.files[stream];
    if (pattern_has(file, "rR")) continue;
    if (pattern_has(file, "h")) fail("the pattern '{}' needs %r beside %h on several hosts", file);
    shared.files[stream] = file;
  }
  return shared;
}

}  // namespace

Words rank_command(HostLauncher launcher, const Request& request, std::span<const Program> programs,
                   const JobEnvironment& environment) {
  Words command{std::filesystem::read_symlink("/proc/self/exe"),
                launcher == HostLauncher::srun ? "--become-rank=srun" : "--become-rank=open-mpi"};
  append(command, request.rank_options);
  if (request.passing == Passing::none) command.emplace_back("-genvnone");
  for (const std::string& variable : environment.job_wide) {
    command.push_back(fmt::format("-x={}", steers_loader(variable) ? variable : name_of(variable)));
  }
  for (const Program& program : programs) {
    if (&program != &programs.front()) command.emplace_back(rank_separator);
    append(command, words_for(program));
  }
  return command;
}

Words launchers_environment(const JobEnvironment& environment) {
  Words for_all = environment.job_wide;
  std::erase_if(for_all, steers_loader);
  Words variables = environment.inherited;
  assign(variables, for_all);
  return variables;
}

std::string readers_of(const InputChoice& input) {
  if (input.readers == InputChoice::Readers::one) return std::to_string(input.rank);
  return input.readers == InputChoice::Readers::all ? "all" : "none";
}

Verdict hand_over(const Request& request, const Layout& layout, const JobEnvironment& environment) {
  const Orders orders = layout.launcher == HostLauncher::srun
                            ? srun_orders(request, layout, environment)
                            : open_mpi_orders(request, environment);
  return run_host_launcher(orders, shared_files_of(request.output), request.timeout);
}

}  // namespace isomer::oshrun
