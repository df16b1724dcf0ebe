#include "hosts/remote_rank.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <climits>

#include "hosts/slurm.hpp"
#include "job/oshrun_keys.hpp"
#include "launch.hpp"
#include "output.hpp"
#include "placement/binding.hpp"
#include "pmix_server.hpp"
#include "settings/values.hpp"

namespace isomer::oshrun {
namespace {

int announced(const Words& environment, std::string_view name) {
  const auto number = parse_count(value_in(environment, name).value_or(""));
  if (!number || *number > INT_MAX) fail("the launcher has not set {} to a number", name);
  return static_cast<int>(*number);
}

Position announced_position(HostLauncher launcher, const Words& environment) {
  const auto number = [&](std::string_view name) { return announced(environment, name); };
  if (launcher == HostLauncher::open_mpi) {
    return {number("OMPI_COMM_WORLD_RANK"), number("OMPI_COMM_WORLD_SIZE"),
            number("OMPI_COMM_WORLD_LOCAL_RANK"), number("OMPI_COMM_WORLD_LOCAL_SIZE")};
  }
  const int node = number("SLURM_NODEID");
  const std::vector<int> tasks =
      expand_counts(value_in(environment, "SLURM_STEP_TASKS_PER_NODE").value_or(""));
  return {number("SLURM_PROCID"), number("SLURM_STEP_NUM_TASKS"), number("SLURM_LOCALID"),
          node < std::ssize(tasks) ? tasks[node] : 0};
}

/// Open MPI's launcher gives a rank only its own program, and srun all of them.
const Program& program_of(const std::vector<Program>& programs, int rank) {
  for (const Program& program : programs) {
    if ((rank -= program.ranks.value_or(0)) < 0) return program;
  }
  return programs.back();
}

/// For the library to hand on to the ranks that this one spawns.
std::string list_of_job_wide(const JobEnvironment& environment) {
  std::string list = fmt::format("{}=", job::oshrun_keys::job_wide_variables);
  for (const std::string& variable : environment_for({}, environment)) {
    const std::string_view name = name_of(variable);
    if (value_in(environment.job_wide, name) || is_sent_to_hosts(name, {}, environment)) {
      list += fmt::format("{}=", name);
    }
  }
  return list;
}

/// Both launchers signal a rank's whole process group, so there is nothing to pass on.
Verdict forward_output_of(Launch launch, const OutputOptions& options, const Position& position) {
  const Inheritance inheritance = prepare_to_launch(1);
  Output output(position.size, options);
  const pid_t program = [&] {
    const Descriptor out = output.open_pipe({position.rank, position.size}, STDOUT_FILENO);
    const Descriptor err = output.open_pipe({position.rank, position.size}, STDERR_FILENO);
    launch.streams = {STDIN_FILENO, out.get(), err.get()};
    return start_process(launch, inheritance);
  }();
  output.start();
  int status = 0;
  const Descriptor signals = watch_signals();
  while (waitpid(program, &status, WNOHANG) == 0) {
    pollfd news{signals.get(), POLLIN, 0};
    poll(&news, 1, Output::between_looks_ms);
    while (next_signal(signals)) continue;
    if (output.has_failed()) kill(program, SIGKILL);
  }
  prctl(PR_SET_DUMPABLE, 0);  // dying of the same signal must not replace the program's core file
  Verdict verdict = output.has_failed() ? Verdict{} : verdict_for(status);
  output.finish(verdict);
  restore_signals(inheritance);
  return verdict;
}

}  // namespace

Verdict become_remote_rank(const Request& request) {
  const JobEnvironment environment = environment_from_options(request, own_environment());
  const Position position = announced_position(request.started_by, environment.inherited);
  if (position.local_rank >= position.local_size) {
    fail("the launcher has made this local rank {} of {}", position.local_rank,
         position.local_size);
  }
  try {
    skip_unused_plugins();
    Launch launch = launch_for(program_of(request.programs, position.rank), environment, position);
    assign(launch.environment, {list_of_job_wide(environment)});
    launch.processors = place(Machine(request.placement), request.placement,
                              position.local_size)[position.local_rank];
    if (request.placement.reports_bindings) report_binding(position.rank, launch.processors);

    OutputOptions output = request.output;
    for (std::string& file : output.files) {
      if (!pattern_has(file, "rR")) file.clear();  // the first oshrun writes it
    }
    if (output == OutputOptions{}) replace_process(launch);
    return forward_output_of(launch, output, position);
  } catch (const std::exception& error) {
    return {exit_status_for(error),
            fmt::format("rank {} on {}: {}", position.rank, own_host_name(), error.what())};
  }
}

}  // namespace isomer::oshrun
