// The input is the launcher's arguments, one on each line. Nothing is launched.
#include "oshrun/command_line.hpp"

#include "fuzz/target.hpp"

namespace fuzz {
namespace {

void read_arguments(std::string_view input) {
  namespace oshrun = isomer::oshrun;
  const oshrun::Request request = oshrun::parse_command_line(lines_as_words(input));
  if (request.action != oshrun::Request::Action::run) return;
  const auto require_assignments = [](const isomer::Words& variables) {
    for (const std::string& variable : variables) {
      require(variable.find('=') != std::string::npos && variable[0] != '=', "NAME=value");
    }
  };
  require_assignments(request.variables);
  require(!request.programs.empty(), "there is a program");
  require(request.simulated_nodes >= 1 && request.timeout.value_or(1) > 0, "amounts are positive");
  for (const oshrun::Program& program : request.programs) {
    const int ranks = program.ranks.value_or(1);
    require(ranks >= 1 && ranks <= oshrun::most_ranks, "ranks lie in their range");
    require(!program.command.empty(), "a program has a command");
    require(program.host_options.size() % 2 == 0, "a host option has a value");
    require_assignments(program.variables);
  }
}

std::vector<Seed> command_lines() {
  return {
      {"TwoPrograms", "-n\n2\n-env\nA\nb\none\n-x\n:\n-np=3\n--\n-two"},
      {"Variables", "-x\nA=b\n-x\nC\n-genv\nD\ne\n--check\n--report\nf\nprogram"},
      {"Placement", "--bind-to=core\n--simulate-nodes\n2\n--timeout\n1.5s\nprogram"},
      {"Hosts", "-H\nnear:2,far\n--hostfile\n.\n--oversubscribe\nprogram"},
      {"Help", "--help"},
      {"MissingValue", "-env\nA", "-env takes NAME VALUE"},
      {"NothingAfterAColon", "program\n:", "no program to run"},
      {"TimeoutThatIsNoNumber", "--timeout=nan\nprogram", "the timeout is 'nan'"},
  };
}

const Enrolment command_line_target({"command_line", read_arguments, command_lines});

}  // namespace
}  // namespace fuzz
