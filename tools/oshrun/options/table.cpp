#include "options/table.hpp"

#include <array>
#include <charconv>

#include "options/lists.hpp"
#include "settings/values.hpp"

namespace isomer::oshrun {
namespace {

const std::string& path_in(Values values) {
  if (values[0].empty() || values[0].starts_with('-')) fail("it must be a path");
  return values[0];
}

void set_abi(Draft& draft, Values values) {
  constexpr auto names = std::to_array<std::string_view>({"auto", "none", "mpich", "openmpi"});
  const auto* const found = std::ranges::find(names, as_keyword(values[0]));
  if (found == names.end()) fail("it must be auto, none, mpich or openmpi");
  draft.request.variables.push_back("ISOMER_ABI=" + std::string(*found));
}

constexpr auto program_options = std::to_array<Option>({
    {"-n -np -c", "N",
     [](Draft& draft, Values values) { draft.program.ranks = count_of("ranks", values[0]); },
     "start N ranks (default: one for each core or slot)"},
    {"-wdir -wd", "FOLDER",
     [](Draft& draft, Values values) { draft.program.folder = path_in(values); },
     "run this program in that folder"},
    {"-path", "FOLDERS",
     [](Draft& draft, Values values) { draft.program.search_path = path_in(values); },
     "look for this program there first"},
    {"-gwdir", "FOLDER", [](Draft& draft, Values values) { draft.job_folder = path_in(values); }},
    {"-gpath", "FOLDERS",
     [](Draft& draft, Values values) { draft.job_search_path = path_in(values); }},
    {"-configfile --app", "FILE",
     [](Draft& draft, Values values) { draft.program_file = path_in(values); },
     "read options and a program from each line"},
    {"--abi", "WHOSE", set_abi, "whose binaries these are: auto (default), none, mpich or openmpi"},
});

void add_hosts(Draft& draft, Values values) {
  std::ranges::move(parse_host_list(values[0]), std::back_inserter(draft.named_hosts));
}

Hosts hosts_in_file(const Draft& draft, Values values) {
  return parse_host_file(values[0], draft.read("host file", path_in(values)));
}

/// Scripts that use Hydra's own names for hosts count on its sending every variable.
void pass_variables_as_hydra(Request& request) {
  if (request.passing == Passing::usual) request.passing = Passing::all;
}

void set_launcher(Draft& draft, Values values) {
  const std::string word = as_keyword(values[0]);
  draft.request.stays_here = word == "fork";
  if (word != "fork") draft.request.ignored.push_back("-launcher " + values[0]);
}

void set_simulated_nodes(Draft& draft, Values values) {
  constexpr std::string_view cyclic = ":cyclic";
  std::string_view count = values[0];
  draft.request.nodes_are_cyclic = count.ends_with(cyclic);
  if (draft.request.nodes_are_cyclic) count.remove_suffix(cyclic.size());
  draft.request.simulated_nodes = count_of("nodes", count);
}

constexpr auto host_options = std::to_array<Option>({
    {"--host -H", "A,B:4", add_hosts, "run on these hosts (default: Slurm's, or this one)"},
    {"-hosts -hostlist", "A,B:4",
     [](Draft& draft, Values values) {
       add_hosts(draft, values);
       pass_variables_as_hydra(draft.request);
     },
     "the same, and send them every variable"},
    {"--hostfile -machinefile", "FILE",
     [](Draft& draft, Values values) {
       std::ranges::move(hosts_in_file(draft, values), std::back_inserter(draft.filed_hosts));
     },
     "run on the hosts of lines such as a:4 or a slots=4"},
    {"-f", "FILE",
     [](Draft& draft, Values values) {
       for (Host& host : hosts_in_file(draft, values)) {
         host.slots = host.slots.value_or(1);
         draft.filed_hosts.push_back(std::move(host));
       }
       pass_variables_as_hydra(draft.request);
     },
     "the same, with one slot for a bare name, and send every variable"},
    {"-launcher -bootstrap", "NAME", set_launcher},
    {"--simulate-nodes", "K", set_simulated_nodes,
     "split the ranks into K nodes, in blocks; K:cyclic deals them in turn"},
    {"--universe-size -usize", "N",
     [](Draft& draft, Values values) {
       draft.request.universe_size = count_of("ranks", values[0]);
     },
     "tell programs that spawn to use N ranks in all (default: the cores)"},
});

void set_timeout(Draft& draft, Values values) {
  constexpr double longest = 1e9;
  const std::string& text = values[0];
  double seconds = 0;
  const std::string_view unit =
      std::from_chars(text.data(), text.data() + text.size(), seconds).ptr;
  if (!(seconds > 0 && seconds <= longest && (unit.empty() || unit == "s"))) {
    fail("it must be a positive number of seconds, up to {:.0f}", longest);
  }
  draft.request.timeout = seconds;
}

void set_input(Draft& draft, Values values) {
  using Readers = InputChoice::Readers;
  const std::string word = as_keyword(values[0]);
  if (word == "all" || word == "none") {
    draft.request.input = {word == "all" ? Readers::all : Readers::none};
  } else if (const auto rank = parse_count(word); rank && *rank < most_ranks) {
    draft.request.input = {Readers::one, static_cast<int>(*rank)};
  } else {
    fail("it must be a rank, all or none");
  }
}

void set_started_by(Draft& draft, Values values) {
  if (values[0] != "srun" && values[0] != "open-mpi") fail("it is for oshrun's own use");
  draft.request.action = Request::Action::become_rank;
  draft.request.started_by = values[0] == "srun" ? HostLauncher::srun : HostLauncher::open_mpi;
}

template <Request::Action action>
void set_action(Draft& draft, Values /*values*/) {
  draft.request.action = action;
}

constexpr auto job_options = std::to_array<Option>({
    {"--stdin", "RANK", set_input, "who reads standard input: a rank (default: 0), all or none"},
    {"--timeout", "SECONDS", set_timeout,
     "end the job after this long, with status 124, and say where each rank is"},
    {"--check", "",
     [](Draft& draft, Values) {
       draft.request.checks = true;
       draft.request.variables.emplace_back("ISOMER_CHECK=on");
     },
     "end the job at its first deadlock or other mistake"},
    {"--strict", "",
     [](Draft& draft, Values) {
       draft.request.checks = true;
       draft.request.variables.emplace_back("ISOMER_STRICT=on");
     },
     "check, and complete everything as late as the standards allow"},
    {"--shared-malloc", "", [](Draft& draft, Values) { draft.request.shares_malloc = true; },
     "take large malloc blocks from memory that a node's ranks can map"},
    {"--report", "FILE",
     [](Draft& draft, Values values) { draft.request.report_file = path_in(values); },
     "write an HTML page of the job's traffic and waits"},
    {"-q --quiet", "", [](Draft& draft, Values) { draft.request.is_quiet = true; },
     "do not mention options that are ignored"},
    {"--allow-run-as-root", "", [](Draft&, Values) {}, "accepted; root may always run"},
    {"--report-state-on-timeout --get-stack-traces", "", [](Draft&, Values) {}},
    {"--adopt-parent", "", set_action<Request::Action::adopt_parent>,
     "for the library: serve a program that spawns without a launcher"},
    {"--become-rank", "LAUNCHER", set_started_by,
     "for oshrun: set up a rank that another launcher has started"},
    {"--help -h", "", set_action<Request::Action::help>, "print this text"},
    {"--version -V -info", "", set_action<Request::Action::version>, "print the version"},
});

}  // namespace

std::span<const OptionGroup> option_groups() {
  using Effect = OptionGroup::Effect;
  static const auto groups = std::to_array<OptionGroup>({
      {"Programs", program_options},
      {"Variables", environment_options()},
      {"Hosts", host_options},
      {"Placement", placement_options(), Effect::on_each_rank},
      {"Output", output_options(), Effect::on_each_rank},
      {"The job", job_options},
      {"Other libraries", parameter_options()},
      {"", ignored_options(), Effect::none},
  });
  return groups;
}

std::string usage() {
  std::string text =
      "Usage: oshrun [OPTION]... PROGRAM [ARGUMENT]... [: [OPTION]... PROGRAM [ARGUMENT]...]...\n"
      "Runs OpenSHMEM and MPI programs as one job.\n";
  for (const OptionGroup& group : option_groups()) {
    if (!group.title.empty()) text += fmt::format("\n{}:\n", group.title);
    for (const Option& option : group.options) {
      if (option.help.empty()) continue;
      std::string form;
      for (const std::string& name : split(option.names, " ")) {
        form += (form.empty() ? "" : ", ") + name;
      }
      text += fmt::format("  {:<29}  {}\n", fmt::format("{} {}", form, option.values), option.help);
    }
  }
  return text;
}

}  // namespace isomer::oshrun
