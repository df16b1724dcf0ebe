// The input is the launcher's arguments, one on each line. A form feed ends them, and what follows
// is the text of any file that they name. Ranks are placed on an imagined machine, and not
// launched.
#include "oshrun/command_line.hpp"

#include <algorithm>

#include "fuzz/target.hpp"
#include "hosts/layout.hpp"
#include "options/lists.hpp"
#include "placement/binding.hpp"

namespace fuzz {
namespace {

namespace oshrun = isomer::oshrun;

/// A variable that an option sets counts as the launcher's too, which reaches Slurm's.
void place_ranks(oshrun::Request request) {
  const oshrun::Machine machine(request.placement, "package:2 [numa] l3:2 core:2 pu:2", "1-14");
  const oshrun::Layout layout = oshrun::lay_out(
      request, request.variables, [&] { return slots_of(machine, request.placement); });
  const int ranks = static_cast<int>(std::clamp<std::size_t>(layout.host_of_rank.size(), 1, 64));
  const auto places = place(machine, request.placement, ranks);
  require(std::ssize(places) == ranks, "every rank has a place");
  for (const oshrun::Processors& own : places) {
    require(!own.empty() && std::ranges::includes(machine.allowed(), own), "a place is allowed");
  }
}

void read_arguments(std::string_view input) {
  const std::string_view arguments = input.substr(0, input.find('\f'));
  const auto read_file = [&](std::string_view, const std::string&) {
    return std::string(input.substr(std::min(arguments.size() + 1, input.size())));
  };
  const oshrun::Request request = oshrun::parse_command_line(lines_as_words(arguments), read_file);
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
    require_assignments(program.variables);
    for (const oshrun::Host& host : program.hosts) {
      require(!host.name.empty() && host.name[0] != '-', "ssh takes no host for an option");
      require(host.slots.value_or(1) >= 1, "a host has slots");
    }
  }
  place_ranks(request);
}

std::vector<Seed> command_lines() {
  return {
      {"TwoPrograms", "-n\n2\n-env\nA\nb\none\n-x\n:\n-np=3\n--\n-two"},
      {"Variables", "-x\nA=b\n-x\nC\n-genv\nD\ne\n--check\n--report\nf\nprogram"},
      {"Placement", "--bind-to=core\n--simulate-nodes\n2\n--timeout\n1.5s\nprogram"},
      {"Hosts", "-H\nnear:2,far\n--hostfile\nf\nprogram\fnear slots=4 # c\r\nme@far:2\n[::1]"},
      {"Mapping", "--map-by\nppr:2:socket:PE=2\n--rank-by\nl3cache\n--cpu-set\n0-7\nprogram"},
      {"Binding", "-bind-to\nuser:1+2,3\n-ppn\n3\n--mca\nbtl\nself\nprogram"},
      {"Output", "-l\n--output\ntag,dir=d:nocopy\n-outfile-pattern\no.%r\n--stdin=all\nprogram"},
      {"FileOfPrograms", "--app\nf\f-genv A 'b c'\n-n 2 one \\\n -x : two\n"},
      {"Slurm",
       "-x\nSLURM_JOB_ID=1\n-x\nSLURM_JOB_NODELIST=n[01-02]x[1,3]\n-x\nSLURM_TASKS_PER_NODE=2(x3),"
       "1\n--map-by\nnode\nprogram"},
      {"BadHost", "-f\nh\nprogram\fa\nb:many", "h:2: the number of slots is 'many'"},
      {"Help", "--help"},
      {"MissingValue", "-env\nA", "-env takes NAME VALUE"},
      {"NothingAfterAColon", "program\n:", "no program to run"},
      {"TimeoutThatIsNoNumber", "--timeout=nan\nprogram", "--timeout 'nan'"},
  };
}

const Enrolment command_line_target({"command_line", read_arguments, command_lines});

}  // namespace
}  // namespace fuzz
