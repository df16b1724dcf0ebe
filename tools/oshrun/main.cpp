// oshrun: starts the ranks of one job on this machine, and sees the job to its end.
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

void assign(Words& environment, const Words& variables) {
  for (const std::string& variable : variables) {
    const std::string_view name(variable.data(), variable.find('=') + 1);
    std::erase_if(environment, [&](const std::string& old) { return old.starts_with(name); });
    environment.push_back(variable);
  }
}

std::vector<int> programs_by_rank(const Request& request, const Machine& machine) {
  const int default_ranks = request.programs.size() == 1 ? machine.core_count() : 1;
  std::vector<int> program_of;
  for (int index = 0; index < std::ssize(request.programs); ++index) {
    program_of.insert(program_of.end(), request.programs[index].ranks.value_or(default_ranks),
                      index);
  }
  if (program_of.size() > most_local_ranks) {
    fail("the job has {} ranks, but one machine takes {} at most", program_of.size(),
         most_local_ranks);
  }
  return program_of;
}

/// PMIx's threads use the launcher's objects to the last, so no destructor may run.
[[noreturn]] void finish(const Verdict& verdict) {
  if (!verdict.reason.empty()) {
    static_cast<void>(std::fputs(fmt::format("oshrun: {}\n", verdict.reason).c_str(), stderr));
  }
  static_cast<void>(std::fflush(nullptr));
  if (verdict.signal != 0) static_cast<void>(std::raise(verdict.signal));
  _exit(verdict.status);
}

[[noreturn]] void run(Request request) {
  fill_closed_streams();
  Words environment = take_environment();
  assign(environment, request.variables);
  if (!request.first_hosts().empty()) {
    if (request.simulated_nodes > 1) fail("--simulate-nodes cannot go with --host or --hostfile");
    if (!request.report_file.empty()) fail("--report cannot go with --host or --hostfile");
    finish(hand_over(request, environment));
  }
  skip_unused_plugins();

  const Machine machine;
  const std::vector<int> program_of = programs_by_rank(request, machine);
  const int ranks = static_cast<int>(program_of.size());
  if (ranks == 1) request.simulated_nodes = 1;  // it has no peer to put on another
  if (request.simulated_nodes > ranks) {
    fail("{} simulated nodes need as many ranks, but the job has {}", request.simulated_nodes,
         ranks);
  }
  const std::vector<Processors> places = machine.place(ranks, request.bind_to);
  const Inheritance inheritance = prepare_to_launch(ranks);
  const Descriptor no_input(open("/dev/null", O_RDONLY | O_CLOEXEC));
  if (!no_input) fail_system_call("open /dev/null");
  Roster roster(ranks);
  const WaitBoard board(ranks);
  std::optional<JobReport> report;
  if (!request.report_file.empty()) report.emplace(request, ranks, machine.processor_count());

  std::vector<int> records;
  if (board.records().data() != nullptr) records.push_back(board.records().descriptor());
  if (report) records.push_back(report->records().descriptor());
  Reception reception(ranks, records);

  Verdict verdict;
  Output output(ranks);
  try {
    start_pmix_server(machine, program_of, request, roster, reception.invitation());
    std::vector<pid_t> processes;
    for (int rank = 0; rank < ranks; ++rank) {
      const Program& program = request.programs[program_of[rank]];
      const Descriptor out = output.open_pipe(rank, STDOUT_FILENO);
      const Descriptor err = output.open_pipe(rank, STDERR_FILENO);
      const int in = rank == 0 ? STDIN_FILENO : no_input.get();
      Launch launch{program.command, environment, places[rank], {in, out.get(), err.get()}};
      assign(launch.environment, program.variables);
      assign(launch.environment, pmix_variables(rank));
      processes.push_back(start_process(launch, inheritance));
    }
    output.start();
    verdict = supervise(processes, roster, board, reception, output, request);
    if (report) report->save(verdict);
  } catch (const std::exception& error) {
    kill_descendants();
    verdict = {exit_status_for(error), error.what()};
  }
  restore_signals(inheritance);
  output.finish(verdict);
  finish(verdict);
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
      case Request::Action::run: run(request);
    }
    isomer::finish_output();
  } catch (const std::exception& error) {
    finish({usage_status, error.what()});
  }
}
