// The PMIx server that the ranks connect to, on loopback. It keeps no file, so it needs no closing
// and lives until the launcher exits.
#pragma once

#include <vector>

#include "jobs.hpp"
#include "placement/machine.hpp"
#include "words.hpp"

namespace isomer::oshrun {

/// Call it before hwloc or PMIx starts. It changes the launcher's own environment.
void skip_unused_plugins();

void start_pmix_server(const Machine& machine, Jobs& jobs);

struct JobFacts {
  std::vector<int> program_of;  // each rank's place among the job's programs
  int processors;               // that its ranks share
  int universe_size;
  int simulated_nodes = 1;
  bool nodes_are_cyclic = false;
};

void register_job(const Job& job, const JobFacts& facts);
void deregister_job(const Job& job);

/// The variables that lead a rank to the server.
Words pmix_variables(const Job& job, int rank);

/// Whether an inherited variable leads to some other launcher.
bool belongs_to_another_job(std::string_view variable);

}  // namespace isomer::oshrun
