// A job on several hosts is started by srun, PRRTE or Open MPI, which know how to reach them. They
// only choose each rank's host. There they start `oshrun --become-rank`, which applies the other
// options to itself and then runs the program. So options mean the same under every launcher.
#pragma once

#include <span>

#include "environment.hpp"
#include "hosts/host_launcher.hpp"
#include "hosts/layout.hpp"
#include "verdict.hpp"

namespace isomer::oshrun {

/// Runs such a launcher to its end, or fails saying what to install.
Verdict hand_over(const Request& request, const Layout& layout, const JobEnvironment& environment);

Orders open_mpi_orders(const Request& request, const JobEnvironment& environment);
Orders srun_orders(const Request& request, const Layout& layout, const JobEnvironment& environment);

/// The command for the ranks of `programs`.
Words rank_command(HostLauncher launcher, const Request& request, std::span<const Program> programs,
                   const JobEnvironment& environment);

/// Such a variable would act on the other launcher itself, so it travels as an argument. All others
/// go by name, so that no value shows in the list of processes.
inline bool steers_loader(std::string_view variable) { return variable.starts_with("LD_"); }

/// The environment of the other launcher itself.
Words launchers_environment(const JobEnvironment& environment);

/// "all", "none" or the rank, as both launchers take it.
std::string readers_of(const InputChoice& input);

}  // namespace isomer::oshrun
