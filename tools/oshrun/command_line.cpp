// The conventions of mpiexec (-np, two values after -env, colons) fit no option library.
#include "command_line.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "settings/values.hpp"
#include "util/error.hpp"

namespace isomer::oshrun {
namespace {

using Values = std::span<const std::string>;

int count_of(std::string_view things, const std::string& text) {
  const std::size_t count = parse_count(text).value_or(0);
  if (count < 1 || count > most_ranks) {
    fail("the number of {} is '{}', but must be from 1 to {}", things, text, most_ranks);
  }
  return static_cast<int>(count);
}

double seconds_in(const std::string& text) {
  constexpr double longest = 1e9;
  double seconds = 0;
  const std::string_view unit =
      std::from_chars(text.data(), text.data() + text.size(), seconds).ptr;
  if (seconds > 0 && seconds <= longest && (unit.empty() || unit == "s")) return seconds;
  fail("the timeout is '{}', but must be a positive number of seconds, up to {:.0f}", text,
       longest);
}

std::string assignment(const std::string& name, const std::string& value) {
  if (name.empty() || name.find('=') != std::string::npos) {
    fail("'{}' is not the name of a variable", name);
  }
  return name + '=' + value;
}

void set_for_all(Request& request, const std::string& name, const std::string& value) {
  request.variables.push_back(assignment(name, value));
}

void export_variable(Request& request, Values values) {
  const std::size_t equals = values[0].find('=');
  if (equals == std::string::npos) return request.exported_names.push_back(values[0]);
  set_for_all(request, values[0].substr(0, equals), values[0].substr(equals + 1));
}

void add_hosts(Request& request, Values values) {
  if (values[0].empty() || values[0].starts_with('-')) {
    fail("--host is '{}', but must be a list such as a,b or a:4,b:4", values[0]);
  }
  Words& host_options = request.programs.back().host_options;
  host_options.insert(host_options.end(), {"--host", values[0]});
}

void add_host_file(Request& request, Values values) {
  if (access(values[0].c_str(), R_OK) != 0) {
    fail_system_call(fmt::format("read the host file '{}'", values[0]));
  }
  Words& host_options = request.programs.back().host_options;
  host_options.insert(host_options.end(), {"--hostfile", values[0]});
}

void set_ranks(Request& request, Values values) {
  request.programs.back().ranks = count_of("ranks", values[0]);
}

void set_report_file(Request& request, Values values) {
  if (values[0].empty() || values[0].starts_with('-')) {
    fail("--report is '{}', but must be the name of a file to write", values[0]);
  }
  request.report_file = values[0];
}

void set_abi(Request& request, Values values) {
  constexpr auto names = std::to_array<std::string_view>({"auto", "none", "mpich", "openmpi"});
  const auto* const found = std::ranges::find(names, as_keyword(values[0]));
  if (found == names.end())
    fail("--abi is '{}', but must be auto, none, mpich or openmpi", values[0]);
  request.abi = static_cast<Abi>(found - names.begin());
}

void ignore(Request& /*request*/, Values /*values*/) {}

struct Option {
  std::string_view name;
  std::string_view alias;
  std::string_view values;  // a word for each
  void (*apply)(Request&, Values);
  std::string_view help;

  std::size_t value_count() const {
    return values.empty() ? 0 : 1 + std::ranges::count(values, ' ');
  }
};

constexpr auto options = std::to_array<Option>({
    {"-n", "-np", "N", set_ranks, "start N ranks (default: one for each core)"},
    {"-x", "", "NAME[=VALUE]", export_variable, "set a variable for every rank"},
    {"-genv", "", "NAME VALUE",
     [](Request& request, Values values) { set_for_all(request, values[0], values[1]); },
     "the same"},
    {"-env", "", "NAME VALUE",
     [](Request& request, Values values) {
       request.programs.back().variables.push_back(assignment(values[0], values[1]));
     },
     "set a variable for this program's ranks"},
    {"--abi", "", "WHOSE", set_abi,
     "whose binaries these are: auto (default), none, mpich or openmpi"},
    {"--bind-to", "", "WHAT",
     [](Request& request, Values values) { request.bind_to = parse_bind_to(values[0]); },
     "share (default), core, hwthread, numa, package or none"},
    {"--host", "-H", "A,B:4", add_hosts, "run on these hosts, through PRRTE or Open MPI"},
    {"--hostfile", "", "FILE", add_host_file, "the same, with a host on each line"},
    {"--simulate-nodes", "", "K",
     [](Request& request, Values values) {
       constexpr std::string_view cyclic = ":cyclic";
       std::string_view count = values[0];
       request.nodes_are_cyclic = count.ends_with(cyclic);
       if (request.nodes_are_cyclic) count.remove_suffix(cyclic.size());
       request.simulated_nodes = count_of("nodes", std::string(count));
     },
     "split the ranks into K nodes, in blocks; K:cyclic deals them in turn"},
    {"--universe-size", "", "N",
     [](Request& request, Values values) { request.universe_size = count_of("ranks", values[0]); },
     "tell programs that spawn to use N ranks in all (default: the cores)"},
    {"--timeout", "", "SECONDS",
     [](Request& request, Values values) { request.timeout = seconds_in(values[0]); },
     "end the job after this long, with status 124, and say where each rank is"},
    {"--check", "", "",
     [](Request& request, Values) {
       request.checks = true;
       set_for_all(request, "ISOMER_CHECK", "on");
     },
     "end the job at its first deadlock or other mistake"},
    {"--report", "", "FILE", set_report_file, "write an HTML page of the job's traffic and waits"},
    {"--oversubscribe", "", "", ignore, "accepted; ranks may always outnumber cores"},
    {"--allow-run-as-root", "", "", ignore, "accepted; root may always run"},
    {"--adopt-parent", "", "",
     [](Request& request, Values) { request.action = Request::Action::adopt_parent; },
     "for the library: serve a program that spawns without a launcher"},
    {"--help", "-h", "", [](Request& request, Values) { request.action = Request::Action::help; },
     "print this text"},
    {"--version", "-V", "",
     [](Request& request, Values) { request.action = Request::Action::version; },
     "print the version"},
});

/// Launchers disagree on one dash or two, so either will do.
std::string_view without_dashes(std::string_view word) {
  return word.substr(word.starts_with("--") ? 2 : 1);
}

const Option& option_named(std::string_view word) {
  for (const Option& option : options) {
    for (const std::string_view name : {option.name, option.alias}) {
      if (!name.empty() && without_dashes(name) == without_dashes(word)) return option;
    }
  }
  fail("there is no option '{}'; see oshrun --help", word);
}

/// Applies the option at the front, and gives the words after it.
Values take_option(Request& request, Values words) {
  const std::string& word = words.front();
  const std::size_t equals = word.find('=');
  const Option& option = option_named(std::string_view(word).substr(0, equals));

  Words values;
  if (equals != std::string::npos) values.push_back(word.substr(equals + 1));
  for (words = words.subspan(1); values.size() < option.value_count() && !words.empty();
       words = words.subspan(1)) {
    values.push_back(words.front());
  }
  if (values.size() != option.value_count()) {
    fail("{} takes {}", option.name, option.values.empty() ? "no value" : option.values);
  }
  option.apply(request, values);
  return words;
}

}  // namespace

Words Request::first_hosts() const {
  for (const Program& program : programs) {
    if (!program.host_options.empty()) return program.host_options;
  }
  return {};
}

Request parse_command_line(Values words) {
  Request request;
  while (true) {
    request.programs.emplace_back();
    while (!words.empty() && words.front().starts_with('-') && words.front() != "--") {
      words = take_option(request, words);
      if (request.action != Request::Action::run) return request;
    }
    if (!words.empty() && words.front() == "--") words = words.subspan(1);

    const auto colon = std::ranges::find(words, ":");
    if (colon == words.begin()) fail("no program to run; see oshrun --help");
    request.programs.back().command.assign(words.begin(), colon);
    if (colon == words.end()) return request;
    words = {colon + 1, words.end()};
  }
}

std::string usage() {
  std::string text =
      "Usage: oshrun [OPTION]... PROGRAM [ARGUMENT]... [: [OPTION]... PROGRAM [ARGUMENT]...]...\n"
      "Runs OpenSHMEM and MPI programs as one job.\n\n";
  for (const Option& option : options) {
    const std::string form = fmt::format("{}{}{} {}", option.name, option.alias.empty() ? "" : ", ",
                                         option.alias, option.values);
    text += fmt::format("  {:<22}{}\n", form, option.help);
  }
  return text;
}

}  // namespace isomer::oshrun
