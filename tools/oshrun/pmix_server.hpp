// The PMIx server that the ranks connect to, on loopback. It keeps no file, so it needs no closing
// and lives until the launcher exits.
#pragma once

#include <vector>

#include "binding.hpp"
#include "oshrun/command_line.hpp"
#include "platform/unix_socket.hpp"
#include "roster.hpp"
#include "words.hpp"

namespace isomer::oshrun {

/// Call it before hwloc or PMIx starts. It changes the launcher's own environment.
void skip_unused_plugins();

/// `program_of` gives each rank's place among the programs of the command line.
void start_pmix_server(const Machine& machine, const std::vector<int>& program_of,
                       const Request& request, Roster& roster, const Invitation& records);

/// The variables that lead a rank to the server.
Words pmix_variables(int rank);

/// Whether an inherited variable leads to some other launcher.
bool belongs_to_another_job(std::string_view variable);

}  // namespace isomer::oshrun
