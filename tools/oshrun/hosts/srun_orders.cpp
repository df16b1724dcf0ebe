// A job as one step of a Slurm allocation, with a task for each rank.
#include <algorithm>
#include <array>

#include "hosts/hand_over.hpp"
#include "options/lists.hpp"
#include "search.hpp"

namespace isomer::oshrun {
namespace {

/// srun takes these as options, which would contradict the list of hosts or change the output.
constexpr auto overruled_variables = std::to_array<std::string_view>({
    "SLURM_NNODES",
    "SLURM_JOB_NUM_NODES",
    "SLURM_NTASKS_PER_NODE",
    "SLURM_NTASKS_PER_SOCKET",
    "SLURM_NTASKS_PER_CORE",
    "SLURM_DISTRIBUTION",
    "SLURM_HOSTFILE",
    "SLURM_LABELIO",
});

/// srun passes on neither SIGTSTP nor SIGCONT, and only squeue knows the number of its step.
/// $0 is the step's name, and $1 the signal's.
constexpr const char* signal_step =
    R"(squeue --noheader --steps --jobs="$SLURM_JOB_ID" --format='%i %j' |
  while read -r step name; do [ "$name" != "$0" ] || scancel --signal="$1" "$step"; done)";

std::string find_srun(const Words& environment) {
  for (const std::filesystem::path& folder : folders_in_path(environment)) {
    if (is_program(folder / "srun")) return folder / "srun";
  }
  fail("the job spans a Slurm allocation, but PATH has no srun; --host localhost keeps it here");
}

}  // namespace

Orders srun_orders(const Request& request, const Layout& layout,
                   const JobEnvironment& environment) {
  Orders orders{{find_srun(environment.inherited)}, launchers_environment(environment)};
  std::erase_if(orders.environment, [](const std::string& variable) {
    return std::ranges::count(overruled_variables, name_of(variable)) != 0;
  });
  const std::string step_name =
      fmt::format("oshrun.{}.{}", getpid(), split(own_host_name(), ".").front());
  orders.job_control = {"/bin/sh", "-c", signal_step, step_name};
  std::string hosts;
  for (const std::string& host : layout.host_of_rank) hosts += host + '\n';
  append(orders.command,
         {"--mpi=pmix", "--job-name=" + step_name,
          fmt::format("--ntasks={}", layout.host_of_rank.size()), "--distribution=arbitrary",
          "--nodelist=" + orders.add_file(hosts),
          // The ranks get all of the allocation's processors, whatever other steps use, and divide
          // them among themselves.
          "--whole", "--overlap", "--overcommit", "--cpu-bind=none", "--kill-on-bad-exit=1",
          "--export=ALL", "--input=" + readers_of(request.input)});
  append(orders.command, rank_command(HostLauncher::srun, request, request.programs, environment));
  return orders;
}

}  // namespace isomer::oshrun
