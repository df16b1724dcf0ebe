#include "starter.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "util/error.hpp"

namespace isomer::oshrun {

std::vector<int> programs_by_rank(const std::vector<Program>& programs, int default_ranks) {
  std::size_t total = 0;
  for (const Program& program : programs) total += program.ranks.value_or(default_ranks);
  if (total > most_local_ranks) {
    fail("the job has {} ranks, but one machine takes {} at most", total, most_local_ranks);
  }
  std::vector<int> program_of;
  for (int index = 0; index < std::ssize(programs); ++index) {
    program_of.insert(program_of.end(), programs[index].ranks.value_or(default_ranks), index);
  }
  return program_of;
}

Starter::Starter(const Machine& machine, JobEnvironment environment, const Inheritance& inheritance,
                 Output& output, int universe_size)
    : machine_(machine),
      environment_(std::move(environment)),
      inheritance_(inheritance),
      output_(output),
      universe_size_(universe_size),
      no_input_(open("/dev/null", O_RDONLY | O_CLOEXEC)) {
  if (!no_input_) fail_system_call("open /dev/null");
}

JobFacts Starter::facts_for(std::vector<int> program_of, int busy) const {
  return {std::move(program_of), std::max(machine_.processor_count() - busy, 0), universe_size_};
}

void Starter::start(const Job& job, const JobFacts& facts, const std::vector<Program>& programs,
                    const std::vector<Processors>& places, std::vector<pid_t>& processes) const {
  register_job(job, facts);
  for (int rank = 0; rank < job.size; ++rank) {
    const Program& program = programs[facts.program_of[rank]];
    const int number = job.first_number + rank;
    const Descriptor out = output_.open_pipe(number, STDOUT_FILENO);
    const Descriptor err = output_.open_pipe(number, STDERR_FILENO);
    const int in = number == 0 ? STDIN_FILENO : no_input_.get();
    Launch launch{program.command,
                  environment_for(program, environment_),
                  places.empty() ? Processors{} : places[rank],
                  {in, out.get(), err.get()},
                  program.folder};
    if (!program.folder.empty()) assign(launch.environment, {"PWD=" + program.folder});
    assign(launch.environment, pmix_variables(job, rank));
    processes.push_back(start_process(launch, inheritance_));
  }
}

}  // namespace isomer::oshrun
