// oshrun: starts the ranks of a job on this machine, and sees it to its end, with the jobs that it
// spawns.
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <new>
#include <set>

#include "command_line.hpp"
#include "hosts/hand_over.hpp"
#include "hosts/remote_rank.hpp"
#include "other_mpis.hpp"
#include "output.hpp"
#include "placement/binding.hpp"
#include "pmix_server.hpp"
#include "processes.hpp"
#include "rank_errands.hpp"
#include "report/job_report.hpp"
#include "shared_malloc.hpp"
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
  Words variables = own_environment();
  const auto is_a_trace = [guards = variables_against_lone_ranks()](const std::string& variable) {
    return belongs_to_another_job(variable) || std::ranges::count(guards, variable) != 0;
  };
  for (const std::string& variable : variables) {
    if (is_a_trace(variable)) unsetenv(variable.substr(0, variable.find('=')).c_str());
  }
  std::erase_if(variables, is_a_trace);
  return variables;
}

/// It runs once for a job, on the launcher's host.
JobEnvironment compose_environment(const Request& request) {
  JobEnvironment environment = environment_from_options(request, take_environment());
  assign(environment.job_wide, variables_for_other_mpis(environment_for({}, environment)));
  if (request.shares_malloc)
    assign(environment.job_wide, variables_for_shared_malloc(environment_for({}, environment)));
  return environment;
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

void mention_ignored_options(const Request& request, const Layout& layout) {
  Words ignored = request.ignored;
  if (layout.launcher != HostLauncher::open_mpi) {
    for (const std::string& parameter : request.parameters) ignored.push_back("--mca " + parameter);
  }
  if (ignored.empty() || request.is_quiet) return;
  const std::string line =
      fmt::format("oshrun: ignoring what only tunes another MPI: {}\n", fmt::join(ignored, "; "));
  static_cast<void>(std::fputs(line.c_str(), stderr));
}

/// A binding may crowd ranks while other processors stay idle, and the library must know.
int processors_in(const std::vector<Processors>& places) {
  std::set<unsigned> all;
  for (const Processors& place : places) all.insert(place.begin(), place.end());
  return static_cast<int>(all.size());
}

[[noreturn]] void run_here(Request& request, const Machine& machine,
                           const JobEnvironment& environment, const std::optional<Parent>& parent) {
  const std::vector<int> program_of = parent ? std::vector{0} : programs_by_rank(request.programs);
  const int ranks = static_cast<int>(program_of.size());
  if (ranks == 1) request.simulated_nodes = 1;  // it has no peer to put on another
  if (request.simulated_nodes > ranks) {
    fail("{} simulated nodes need as many ranks, but the job has {}", request.simulated_nodes,
         ranks);
  }
  const std::vector<Processors> places = place(machine, request.placement, ranks);
  if (request.placement.reports_bindings) {
    for (int rank = 0; rank < ranks; ++rank) report_binding(rank, places[rank]);
  }
  const Inheritance inheritance = prepare_to_launch(ranks);
  std::optional<JobReport> report;
  if (!request.report_file.empty()) report.emplace(request, ranks, machine.processor_count());
  Jobs jobs;
  const std::shared_ptr<Job> job =
      jobs.add(ranks, {}, report ? report->records().descriptor() : -1);

  Verdict verdict;
  Input input(request.input);
  Output output(ranks, request.output);
  try {
    const Starter starter(machine, environment, inheritance, input, output,
                          request.universe_size.value_or(std::max(ranks, machine.core_count())));
    JobFacts facts = starter.facts_for(program_of, 0);
    if (const int bound = processors_in(places); bound < ranks) facts.processors = bound;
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
    input.start();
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

[[noreturn]] void run(Request request) {
  std::optional<Parent> parent;
  if (request.action == Request::Action::adopt_parent) parent.emplace();
  fill_closed_streams();
  JobEnvironment environment = compose_environment(request);
  skip_unused_plugins();

  // A job on other hosts may ask for what this machine lacks, so it is looked at only if need be.
  std::optional<Machine> known_machine;
  const auto machine = [&]() -> const Machine& {
    return known_machine ? *known_machine : known_machine.emplace(request.placement);
  };
  if (!parent) {
    const Layout layout = lay_out(request, environment.inherited,
                                  [&] { return slots_of(machine(), request.placement); });
    mention_ignored_options(request, layout);
    if (layout.launcher) {
      const RemoteReport report(request, environment);
      Verdict verdict = hand_over(request, layout, environment);
      report.look_for_page(verdict);
      finish(verdict);
    }
  }
  run_here(request, machine(), environment, parent);
}

}  // namespace
}  // namespace isomer::oshrun

int main(int argc, char** argv) {
  using namespace isomer::oshrun;
  std::set_new_handler([] { throw OutOfMemory(); });
  try {
    const isomer::Words words(argv + 1, argv + argc);
    if (run_errand(words)) finish({});
    const Request request = parse_command_line(words);
    switch (request.action) {
      case Request::Action::help: fmt::print("{}", usage()); break;
      case Request::Action::version: fmt::print("oshrun (Isomer) {}\n", ISOMER_VERSION); break;
      case Request::Action::become_rank: finish(become_remote_rank(request));
      case Request::Action::adopt_parent:
      case Request::Action::run: run(request);
    }
    isomer::finish_output();
  } catch (const std::exception& error) {
    finish({usage_status, error.what()});
  }
}
