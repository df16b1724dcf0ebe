// oshrun: starts the ranks of a job on this machine, and sees it to its end, with the jobs that it
// spawns.
#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <new>

#include "command_line.hpp"
#include "hand_over.hpp"
#include "output.hpp"
#include "pmix_server.hpp"
#include "processes.hpp"
#include "report/job_report.hpp"
#include "supervisor.hpp"
#include "util/error.hpp"

namespace isomer::oshrun {
namespace {

constexpr int usage_status = 2;

struct OutOfMemory : std::bad_alloc {
  const char* what() const noexcept override { return "out of memory (see ulimit -v and -d)"; }
};

/// Otherwise a pipe or a socket would take the number of a stream that was closed.
void fill_closed_streams() {
  for (int stream = 0; stream < 3; ++stream) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
}

/// What the ranks inherit. The traces of an outer job go from the launcher's environment too.
Words take_environment() {
  Words variables;
  for (char** entry = environ; *entry != nullptr; ++entry) variables.emplace_back(*entry);
  for (const std::string& variable : variables) {
    if (belongs_to_another_job(variable)) unsetenv(variable.substr(0, variable.find('=')).c_str());
  }
  std::erase_if(variables, belongs_to_another_job);
  return variables;
}

/// PMIx's threads use the launcher's objects to the last, so no destructor may run.
[[noreturn]] void finish(const Verdict& verdict, const Parent* parent_to_end = nullptr) {
  if (!verdict.reason.empty()) {
    static_cast<void>(std::fputs(fmt::format("oshrun: {}\n", verdict.reason).c_str(), stderr));
  }
  static_cast<void>(std::fflush(nullptr));
  if (parent_to_end != nullptr) parent_to_end->terminate();
  if (verdict.signal != 0) static_cast<void>(std::raise(verdict.signal));
  _exit(verdict.status);
}

[[noreturn]] void run(Request request) {
  std::optional<Parent> parent;
  if (request.action == Request::Action::adopt_parent) parent.emplace();
  fill_closed_streams();
  const JobEnvironment environment = compose_environment(request, take_environment());
  if (!request.first_hosts().empty()) {
    if (request.simulated_nodes > 1) fail("--simulate-nodes cannot go with --host or --hostfile");
    if (!request.report_file.empty()) fail("--report cannot go with --host or --hostfile");
    if (request.universe_size) fail("--universe-size cannot go with --host or --hostfile");
    finish(hand_over(request, environment));
  }
  skip_unused_plugins();

  const Machine machine;
  const std::vector<int> program_of =
      parent ? std::vector{0}
             : programs_by_rank(request.programs,
                                request.programs.size() == 1 ? machine.core_count() : 1);
  const int ranks = static_cast<int>(program_of.size());
  if (ranks == 1) request.simulated_nodes = 1;  // it has no peer to put on another
  if (request.simulated_nodes > ranks) {
    fail("{} simulated nodes need as many ranks, but the job has {}", request.simulated_nodes,
         ranks);
  }
  const std::vector<Processors> places = machine.place(ranks, request.bind_to);
  const Inheritance inheritance = prepare_to_launch(ranks);
  std::optional<JobReport> report;
  if (!request.report_file.empty()) report.emplace(request, ranks, machine.processor_count());
  Jobs jobs;
  const std::shared_ptr<Job> job =
      jobs.add(ranks, {}, report ? report->records().descriptor() : -1);

  Verdict verdict;
  Output output(ranks);
  try {
    const Starter starter(machine, environment, inheritance, output,
                          request.universe_size.value_or(std::max(ranks, machine.core_count())));
    JobFacts facts = starter.facts_for(program_of, 0);
    facts.simulated_nodes = request.simulated_nodes;
    facts.nodes_are_cyclic = request.nodes_are_cyclic;
    start_pmix_server(machine, jobs);
    std::vector<pid_t> processes;
    if (parent) {
      register_job(*job, facts);
      parent->tell(pmix_variables(*job, 0));
    } else {
      starter.start(*job, facts, request.programs, places, processes);
    }
    output.start();
    verdict = supervise(jobs, processes, parent ? &*parent : nullptr, starter, output, request);
    if (report) report->save(verdict);
  } catch (const std::exception& error) {
    kill_descendants();
    verdict = {exit_status_for(error), error.what()};
  }
  restore_signals(inheritance);
  output.finish(verdict);
  // A parent that has finalized, or has asked for the end, exits by itself.
  const bool has_asked = jobs.requested_end() && jobs.requested_end()->is_of_first_job;
  finish(verdict,
         parent && !has_asked && job->roster.standing(0) == Standing::joined ? &*parent : nullptr);
}

}  // namespace
}  // namespace isomer::oshrun

int main(int argc, char** argv) {
  using namespace isomer::oshrun;
  std::set_new_handler([] { throw OutOfMemory(); });
  try {
    const Request request = parse_command_line(isomer::Words(argv + 1, argv + argc));
    switch (request.action) {
      case Request::Action::help: fmt::print("{}", usage()); break;
      case Request::Action::version: fmt::print("oshrun (Isomer) {}\n", ISOMER_VERSION); break;
      case Request::Action::adopt_parent:
      case Request::Action::run: run(request);
    }
    isomer::finish_output();
  } catch (const std::exception& error) {
    finish({usage_status, error.what()});
  }
}
