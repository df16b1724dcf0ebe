#include "hand_over.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <filesystem>

#include "host_launcher.hpp"

namespace isomer::oshrun {
namespace {

namespace fs = std::filesystem;

struct HostLauncher {
  std::string path;
  bool is_prrte;  // as is Open MPI's from version 5 on
};

/// A rank on another host inherits nothing, and all ranks must agree on these.
constexpr auto forwarded_prefixes =
    std::to_array<std::string_view>({"ISOMER_", "SHMEM_", "SMA_", "UCX_"});

void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

bool is_program(const fs::path& file) {
  std::error_code unreadable;
  return fs::is_regular_file(file, unreadable) && access(file.c_str(), X_OK) == 0;
}

std::vector<fs::path> folders_in_path() {
  const char* const path = std::getenv("PATH");
  std::vector<fs::path> folders;
  for (std::string_view rest = path != nullptr ? path : "/usr/bin:/bin"; !rest.empty();) {
    const std::string_view folder = rest.substr(0, rest.find(':'));
    folders.push_back(fs::absolute(folder.empty() ? "." : folder));
    rest.remove_prefix(std::min(folder.size() + 1, rest.size()));
  }
  return folders;
}

HostLauncher find_host_launcher() {
  for (const fs::path& folder : folders_in_path()) {
    for (const std::string_view name : {"prterun", "mpirun.openmpi", "orterun", "mpirun"}) {
      if (!is_program(folder / name)) continue;
      const fs::path real = fs::canonical(folder / name);
      // Every MPI has an mpirun. Ours and MPICH's are links to programs of other names.
      const bool is_open_mpi =
          real.filename() == "mpirun" && is_program(real.parent_path() / "ompi_info");
      if (name != "mpirun" || is_open_mpi) return {folder / name, real.filename() != "orterun"};
    }
  }
  fail(
      "--host and --hostfile need PRRTE's prterun or Open MPI's mpirun, and PATH has neither; "
      "install one on every host (Debian's openmpi-bin, or conda-forge's openmpi)");
}

std::string binding_for(const HostLauncher& launcher, BindTo bind_to) {
  const auto even_if_crowded = [](const std::string& part) { return part + ":overload-allowed"; };
  switch (bind_to) {
    case BindTo::core: return even_if_crowded("core");
    case BindTo::hwthread: return even_if_crowded("hwthread");
    case BindTo::numa: return even_if_crowded("numa");
    case BindTo::package: return even_if_crowded(launcher.is_prrte ? "package" : "socket");
    case BindTo::share:  // they have no such thing, and one core would cramp a rank's threads
    case BindTo::none: break;
  }
  return "none";
}

Words job_options(const HostLauncher& launcher, const Request& request) {
  Words flags{"--allow-run-as-root", "--bind-to", binding_for(launcher, request.bind_to)};
  append(flags,
         launcher.is_prrte ? Words{"--map-by", "slot:oversubscribe"} : Words{"--oversubscribe"});
  if (request.timeout) {
    append(flags, {"--timeout", fmt::format("{:.0f}", std::ceil(*request.timeout))});
  }
  return flags;
}

/// By name, so that no value shows in the list of processes.
Words export_options(const Words& environment, const Words& job_wide) {
  Words flags;
  for (const std::string& variable : environment) {
    const std::string name = variable.substr(0, variable.find('='));
    const auto begins_it = [&](std::string_view prefix) { return name.starts_with(prefix); };
    if (std::ranges::any_of(forwarded_prefixes, begins_it) || value_in(job_wide, name)) {
      append(flags, {"-x", name});
    }
  }
  return flags;
}

/// The launchers disagree on how far a -x reaches, so `env` sets a program's own variables.
Words command_of(const Program& program) {
  Words command = program.command;
  const std::string name = command.front();
  const auto holds_it = [&](const fs::path& folder) { return is_program(folder / name); };
  if (name.find('/') == std::string::npos && is_program(name) &&
      std::ranges::none_of(folders_in_path(), holds_it)) {
    command.front() = "./" + name;
  }
  if (program.variables.empty()) return command;
  Words wrapped{"/usr/bin/env"};
  append(wrapped, program.variables);
  append(wrapped, command);
  return wrapped;
}

}  // namespace

Verdict hand_over(const Request& request, const JobEnvironment& job_environment) {
  const Words environment = environment_for({}, job_environment);
  const HostLauncher launcher = find_host_launcher();
  Words command{launcher.path};
  append(command, job_options(launcher, request));
  for (const Program& program : request.programs) {
    if (&program != &request.programs.front()) command.emplace_back(":");
    append(command, program.host_options.empty() ? request.first_hosts() : program.host_options);
    append(command, export_options(environment, job_environment.job_wide));
    if (program.ranks || request.programs.size() > 1) {
      append(command, {"-n", std::to_string(program.ranks.value_or(1))});
    }
    append(command, command_of(program));
  }
  return run_host_launcher(command, environment);
}

}  // namespace isomer::oshrun
