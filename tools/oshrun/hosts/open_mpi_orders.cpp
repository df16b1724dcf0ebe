// A job in the words of Open MPI 4's launcher, and of PRRTE's.
#include <algorithm>

#include "hosts/hand_over.hpp"
#include "options/lists.hpp"
#include "search.hpp"

namespace isomer::oshrun {
namespace {

struct OpenMpiLauncher {
  std::string path;
  bool is_prrte;  // as is Open MPI's from version 5 on
};

OpenMpiLauncher find_open_mpi_launcher(const Words& environment) {
  for (const std::filesystem::path& folder : folders_in_path(environment)) {
    for (const std::string_view name : {"prterun", "mpirun.openmpi", "orterun", "mpirun"}) {
      if (!is_program(folder / name)) continue;
      const std::filesystem::path real = canonical(folder / name);
      // Every MPI has an mpirun. Ours and MPICH's are links to programs of other names.
      const bool is_open_mpi =
          real.filename() == "mpirun" && is_program(real.parent_path() / "ompi_info");
      if (name != "mpirun" || is_open_mpi) return {folder / name, real.filename() != "orterun"};
    }
  }
  fail(
      "other hosts need PRRTE's prterun or Open MPI's mpirun, and PATH has neither; "
      "install one on every host (Debian's openmpi-bin, or conda-forge's openmpi)");
}

bool shares_hosts(const Request& request) {
  return std::ranges::all_of(request.programs, [&](const Program& program) {
    return program.hosts == request.programs.front().hosts;
  });
}

/// Leave to oversubscribe is given in case, and for spawned ranks. But with it PRRTE starts each
/// program on the first host again, so several programs that surely fit go without.
bool asks_to_oversubscribe(const OpenMpiLauncher& launcher, const Request& request) {
  const Placement& placement = request.placement;
  if (placement.oversubscribes == false) return false;
  if (!launcher.is_prrte || request.programs.size() == 1 || placement.per_unit != 0 ||
      !shares_hosts(request))
    return true;
  std::int64_t spare = 0;
  for (const Host& host : request.programs.front().hosts) spare += host.slots.value_or(1);
  for (const Program& program : request.programs) spare -= *program.ranks;
  return spare < 0;
}

/// They give each host its ranks, and bind none.
Words mapping_options(const OpenMpiLauncher& launcher, const Request& request) {
  const Placement& placement = request.placement;
  std::string map_by = placement.spreads_over_hosts ? "node" : "slot";
  if (placement.per_unit != 0 && placement.per_host == 0) {
    const Level level = placement.map_by->level;
    map_by =
        fmt::format("ppr:{}:{}", placement.per_unit,
                    level == Level::package && !launcher.is_prrte ? "socket" : word_for(level));
  }
  const bool ranks_by_host = placement.ranks_by_host.value_or(placement.spreads_over_hosts);
  Words flags{"--bind-to", "none", "--rank-by", ranks_by_host ? "node" : "slot"};
  const auto add = [&](const char* modifier, const char* option) {
    launcher.is_prrte ? void(map_by += modifier) : void(flags.emplace_back(option));
  };
  if (asks_to_oversubscribe(launcher, request)) add(":oversubscribe", "--oversubscribe");
  if (placement.uses_hwthreads) add(":hwtcpus", "--use-hwthread-cpus");
  append(flags, {"--map-by", map_by});
  return flags;
}

void check_abilities(const OpenMpiLauncher& launcher, const Request& request) {
  if (request.input.readers == InputChoice::Readers::all) {
    fail("--stdin all cannot go with other hosts, where {} would leave ranks out", launcher.path);
  }
  const Placement& placement = request.placement;
  if (!launcher.is_prrte && !request.programs.front().ranks && placement.per_unit != 0 &&
      placement.per_host == 0 && placement.map_by->level != Level::package) {
    fail("--map-by ppr:{}:{} needs -n on other hosts, since {} counts only their sockets",
         placement.per_unit, word_for(placement.map_by->level), launcher.path);
  }
}

/// As --host takes them, where a star stands for the host's cores.
std::string host_argument(const Hosts& hosts) {
  std::string list;
  for (const Host& host : hosts) {
    if (host.port || !host.user.empty()) {
      fail("a user or a port for {} needs all programs to have the same hosts", host.name);
    }
    list += fmt::format("{}{}:{}", list.empty() ? "" : ",", host.name,
                        host.slots ? std::to_string(*host.slots) : "*");
  }
  return list;
}

/// A rank on another host inherits only what is named.
Words export_options(const Program& program, const JobEnvironment& environment) {
  Words flags;
  for (const std::string& variable : environment.inherited) {
    if (is_sent_to_hosts(name_of(variable), program, environment) &&
        !value_in(environment.job_wide, name_of(variable))) {
      append(flags, {"-x", std::string(name_of(variable))});
    }
  }
  for (const std::string& variable : environment.job_wide) {
    append(flags, {"-x", steers_loader(variable) ? variable : std::string(name_of(variable))});
  }
  return flags;
}

}  // namespace

Orders open_mpi_orders(const Request& request, const JobEnvironment& environment) {
  const OpenMpiLauncher launcher = find_open_mpi_launcher(environment.inherited);
  check_abilities(launcher, request);
  Orders orders{{launcher.path, "--allow-run-as-root"}, launchers_environment(environment)};
  Words& command = orders.command;
  // Only then does PRRTE tell a rank its place on its host.
  if (launcher.is_prrte) append(command, {"--personality", "ompi"});
  append(command, mapping_options(launcher, request));
  if (const std::string readers = readers_of(request.input); readers != "0") {
    append(command, {"--stdin", readers});
  }
  for (const std::string& parameter : request.parameters) {
    const std::string name(name_of(parameter));
    append(command, {"--mca", name, parameter.substr(name.size() + 1)});
  }

  // A file holds any number of hosts, but PRRTE reads only one for a job.
  const Program& first = request.programs.front();
  const bool has_file = shares_hosts(request);
  if (has_file) {
    append(command, {"--hostfile", orders.add_file(format_host_file(first.hosts))});
  }
  for (const Program& program : request.programs) {
    if (&program != &first) command.emplace_back(":");
    if (!has_file) append(command, {"--host", host_argument(program.hosts)});
    append(command, export_options(program, environment));
    if (program.ranks) append(command, {"-n", std::to_string(*program.ranks)});
    append(command, rank_command(HostLauncher::open_mpi, request, {&program, 1}, environment));
  }
  return orders;
}

}  // namespace isomer::oshrun
