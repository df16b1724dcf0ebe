// Starts the ranks of a job.
#pragma once

#include <sys/types.h>

#include <vector>

#include "environment.hpp"
#include "input.hpp"
#include "jobs.hpp"
#include "output.hpp"
#include "pmix_server.hpp"
#include "processes.hpp"

namespace isomer::oshrun {

/// Each rank's place among `programs`. All give their number of ranks.
std::vector<int> programs_by_rank(const std::vector<Program>& programs);

class Starter {
 public:
  /// All but `environment` outlive it.
  Starter(const Machine& machine, JobEnvironment environment, const Inheritance& inheritance,
          Input& input, Output& output, int universe_size);

  /// For a job beside which `busy` ranks run already.
  JobFacts facts_for(std::vector<int> program_of, int busy) const;

  /// Adds to `processes`, by rank, as it goes. With no `places`, the ranks share all of the
  /// machine.
  void start(const Job& job, const JobFacts& facts, const std::vector<Program>& programs,
             const std::vector<Processors>& places, std::vector<pid_t>& processes) const;

 private:
  const Machine& machine_;
  JobEnvironment environment_;
  const Inheritance& inheritance_;
  Input& input_;
  Output& output_;
  int universe_size_;
};

}  // namespace isomer::oshrun
