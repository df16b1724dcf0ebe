#include "starter.hpp"

#include <unistd.h>

#include <algorithm>

#include "launch.hpp"
#include "util/error.hpp"

namespace isomer::oshrun {
namespace {

/// By rank. The simulated nodes are those that `job/nodes.cpp` makes.
std::vector<Position> positions_in(const JobFacts& facts) {
  const auto size = static_cast<int>(facts.program_of.size());
  const int nodes = facts.simulated_nodes;
  const auto node_of = [&](int rank) {
    return facts.nodes_are_cyclic ? rank % nodes : rank * nodes / size;
  };
  std::vector<int> ranks_on(nodes);
  std::vector<Position> positions(size);
  for (int rank = 0; rank < size; ++rank)
    positions[rank] = {rank, size, ranks_on[node_of(rank)]++, 0};
  for (Position& position : positions) position.local_size = ranks_on[node_of(position.rank)];
  return positions;
}

}  // namespace

std::vector<int> programs_by_rank(const std::vector<Program>& programs) {
  std::size_t total = 0;
  for (const Program& program : programs) total += program.ranks.value();
  if (total > most_local_ranks) {
    fail("the job has {} ranks, but one machine takes {} at most", total, most_local_ranks);
  }
  std::vector<int> program_of;
  for (int index = 0; index < std::ssize(programs); ++index) {
    program_of.insert(program_of.end(), programs[index].ranks.value(), index);
  }
  return program_of;
}

Starter::Starter(const Machine& machine, JobEnvironment environment, const Inheritance& inheritance,
                 Input& input, Output& output, int universe_size)
    : machine_(machine),
      environment_(std::move(environment)),
      inheritance_(inheritance),
      input_(input),
      output_(output),
      universe_size_(universe_size) {}

JobFacts Starter::facts_for(std::vector<int> program_of, int busy) const {
  return {std::move(program_of), std::max(machine_.processor_count() - busy, 0), universe_size_};
}

void Starter::start(const Job& job, const JobFacts& facts, const std::vector<Program>& programs,
                    const std::vector<Processors>& places, std::vector<pid_t>& processes) const {
  register_job(job, facts);
  for (const Position& position : positions_in(facts)) {
    const int rank = position.rank;
    Launch launch = launch_for(programs[facts.program_of[rank]], environment_, position);
    const Descriptor in = input_.open_for(job.serial == 0 ? std::optional(rank) : std::nullopt);
    const Descriptor out = output_.open_pipe({rank, job.size, job.serial}, STDOUT_FILENO);
    const Descriptor err = output_.open_pipe({rank, job.size, job.serial}, STDERR_FILENO);
    launch.streams = {in.get(), out.get(), err.get()};
    launch.processors = places.empty() ? machine_.allowed() : places[rank];
    assign(launch.environment, pmix_variables(job, rank));
    processes.push_back(start_process(launch, inheritance_));
  }
}

}  // namespace isomer::oshrun
